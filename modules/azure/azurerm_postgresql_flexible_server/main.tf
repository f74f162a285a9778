data "azurerm_client_config" "current" {}

locals {
  tenant_id = var.tenant_id != null ? var.tenant_id : data.azurerm_client_config.current.tenant_id

  private_link = {
    id    = azurerm_postgresql_flexible_server.this.id
    zones = { postgresqlServer = "privatelink.postgres.database.azure.com" }
  }
}

resource "azurerm_postgresql_flexible_server" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  version  = var.postgresql_version
  sku_name = var.sku_name
  zone     = var.zone

  # Never both: once the disk had grown, the smaller size in the configuration would replace the server.
  storage_mb        = var.storage_mb
  auto_grow_enabled = var.storage_mb == null
  storage_tier      = var.storage_tier

  backup_retention_days        = var.backup_retention_days
  geo_redundant_backup_enabled = var.geo_redundant_backup_enabled

  delegated_subnet_id           = var.delegated_subnet_id
  private_dns_zone_id           = var.private_dns_zone_id
  public_network_access_enabled = var.public_network_access_enabled

  create_mode                       = var.create_mode
  source_server_id                  = var.source_server_id
  point_in_time_restore_time_in_utc = var.point_in_time_restore_time_in_utc

  administrator_login    = var.administrator_login
  administrator_password = var.administrator_password

  authentication {
    active_directory_auth_enabled = true
    password_auth_enabled         = var.administrator_login != null
    tenant_id                     = local.tenant_id
  }

  dynamic "high_availability" {
    for_each = var.high_availability[*]

    content {
      mode                      = high_availability.value.mode
      standby_availability_zone = high_availability.value.standby_availability_zone
    }
  }

  dynamic "maintenance_window" {
    for_each = var.maintenance_window[*]

    content {
      day_of_week  = maintenance_window.value.day_of_week
      start_hour   = maintenance_window.value.start_hour
      start_minute = maintenance_window.value.start_minute
    }
  }

  dynamic "identity" {
    for_each = var.identity[*]

    content {
      type         = "UserAssigned"
      identity_ids = identity.value.identity_ids
    }
  }

  dynamic "customer_managed_key" {
    for_each = var.customer_managed_key[*]

    content {
      key_vault_key_id                     = customer_managed_key.value.key_vault_key_id
      primary_user_assigned_identity_id    = customer_managed_key.value.primary_user_assigned_identity_id
      geo_backup_key_vault_key_id          = customer_managed_key.value.geo_backup_key_vault_key_id
      geo_backup_user_assigned_identity_id = customer_managed_key.value.geo_backup_user_assigned_identity_id
    }
  }

  tags = var.tags

  lifecycle {
    # A failover swaps these, and the next apply must not fail back.
    ignore_changes = [zone, high_availability[0].standby_availability_zone]
  }
}

resource "azurerm_postgresql_flexible_server_active_directory_administrator" "this" {
  for_each = var.administrators

  server_name         = azurerm_postgresql_flexible_server.this.name
  resource_group_name = azurerm_postgresql_flexible_server.this.resource_group_name
  tenant_id           = local.tenant_id
  object_id           = each.value.object_id
  principal_type      = each.value.principal_type
  principal_name      = coalesce(each.value.principal_name, each.key)

  # A server takes one change at a time, and the provider does not queue its parts behind an endpoint.
  depends_on = [azurerm_private_endpoint.inline]
}

resource "azurerm_postgresql_flexible_server_database" "this" {
  for_each = var.databases

  name      = each.key
  server_id = azurerm_postgresql_flexible_server.this.id
  charset   = each.value.charset
  collation = each.value.collation

  depends_on = [azurerm_private_endpoint.inline]
}

resource "azurerm_postgresql_flexible_server_configuration" "this" {
  for_each = var.configurations

  name      = each.key
  server_id = azurerm_postgresql_flexible_server.this.id
  value     = each.value

  depends_on = [azurerm_private_endpoint.inline]
}

resource "azurerm_postgresql_flexible_server_firewall_rule" "this" {
  for_each = var.firewall_rules

  name             = each.key
  server_id        = azurerm_postgresql_flexible_server.this.id
  start_ip_address = each.value.start_ip_address
  end_ip_address   = coalesce(each.value.end_ip_address, each.value.start_ip_address)

  depends_on = [azurerm_private_endpoint.inline]
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_postgresql_flexible_server.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
