locals {
  # The provider sends 0 for a missing minimum, which Azure refuses. The lowest is an eighth of the vCores, or 0.5.
  serverless = {
    for name, database in var.databases : name => {
      min_capacity                = coalesce(database.min_capacity, max(0.5, try(regex("[0-9]+$", database.sku_name) / 8, 0)))
      auto_pause_delay_in_minutes = coalesce(database.auto_pause_delay_in_minutes, -1)
    } if strcontains(database.sku_name, "_S_")
  }

  private_link = {
    id    = azurerm_mssql_server.this.id
    zones = { sqlServer = "privatelink.database.windows.net" }
  }
}

resource "azurerm_mssql_server" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  version                       = "12.0"
  minimum_tls_version           = "1.2"
  public_network_access_enabled = var.public_network_access_enabled
  connection_policy             = var.connection_policy

  express_vulnerability_assessment_enabled = var.vulnerability_assessment_enabled

  azuread_administrator {
    login_username              = var.administrator.login_username
    object_id                   = var.administrator.object_id
    azuread_authentication_only = true
  }

  # The server looks up Entra users as this identity when a service principal creates them.
  identity {
    type = "SystemAssigned"
  }

  tags = var.tags
}

resource "azurerm_mssql_database" "this" {
  for_each = var.databases

  name      = each.key
  server_id = azurerm_mssql_server.this.id

  sku_name                    = each.value.sku_name
  max_size_gb                 = each.value.max_size_gb
  collation                   = each.value.collation
  zone_redundant              = each.value.zone_redundant
  min_capacity                = try(local.serverless[each.key].min_capacity, null)
  auto_pause_delay_in_minutes = try(local.serverless[each.key].auto_pause_delay_in_minutes, null)
  storage_account_type        = each.value.backup_redundancy

  transparent_data_encryption_enabled = true

  short_term_retention_policy {
    retention_days = coalesce(each.value.backup_retention_days, each.value.sku_name == "Basic" ? 7 : 14)
  }

  dynamic "long_term_retention_policy" {
    for_each = each.value.long_term_retention[*]

    content {
      weekly_retention  = long_term_retention_policy.value.weekly
      monthly_retention = long_term_retention_policy.value.monthly
      yearly_retention  = long_term_retention_policy.value.yearly
      week_of_year      = long_term_retention_policy.value.yearly == "PT0S" ? null : 1
    }
  }

  tags = var.tags
}

resource "azurerm_mssql_firewall_rule" "this" {
  for_each = var.firewall_rules

  name             = each.key
  server_id        = azurerm_mssql_server.this.id
  start_ip_address = each.value.start_ip_address
  end_ip_address   = coalesce(each.value.end_ip_address, each.value.start_ip_address)
}

resource "azurerm_mssql_server_extended_auditing_policy" "this" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  server_id              = azurerm_mssql_server.this.id
  log_monitoring_enabled = true
}

# The whole server's audit log leaves through its `master` database.
resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = "${azurerm_mssql_server.this.id}/databases/master"
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category = "SQLSecurityAuditEvents"
  }

  # `master` appears a while after the server does.
  depends_on = [azurerm_mssql_server_extended_auditing_policy.this, azurerm_mssql_database.this]
}
