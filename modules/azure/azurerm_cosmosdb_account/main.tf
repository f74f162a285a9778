locals {
  location = coalesce(var.location, var.resource_group.location)
  role_ids = { read = "00000000-0000-0000-0000-000000000001", write = "00000000-0000-0000-0000-000000000002" }

  containers = merge([
    for database, settings in var.databases : {
      for name, container in settings.containers : "${database}/${name}" => merge(container, { name = name, database = database })
    }
  ]...)

  private_link = {
    id    = azurerm_cosmosdb_account.this.id
    zones = { Sql = "privatelink.documents.azure.com" }
  }
}

resource "azurerm_cosmosdb_account" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = local.location

  offer_type                 = "Standard"
  kind                       = "GlobalDocumentDB"
  automatic_failover_enabled = length(var.replica_locations) > 0

  minimal_tls_version                = "Tls12"
  local_authentication_disabled      = !var.local_authentication_enabled
  access_key_metadata_writes_enabled = false
  public_network_access_enabled      = var.public_network_access_enabled
  ip_range_filter                    = var.ip_rules

  # The bounds are the lowest that Azure takes for an account in several regions.
  consistency_policy {
    consistency_level       = var.consistency_level
    max_interval_in_seconds = var.consistency_level == "BoundedStaleness" ? 300 : null
    max_staleness_prefix    = var.consistency_level == "BoundedStaleness" ? 100000 : null
  }

  dynamic "geo_location" {
    for_each = concat([local.location], var.replica_locations)

    content {
      location          = geo_location.value
      failover_priority = geo_location.key
      zone_redundant    = var.zone_redundant
    }
  }

  dynamic "capabilities" {
    for_each = var.serverless ? ["EnableServerless"] : []

    content {
      name = capabilities.value
    }
  }

  backup {
    type = "Continuous"
    tier = "Continuous${var.backup_retention_days}Days"
  }

  tags = var.tags
}

resource "azurerm_cosmosdb_sql_database" "this" {
  for_each = var.databases

  name                = each.key
  resource_group_name = azurerm_cosmosdb_account.this.resource_group_name
  account_name        = azurerm_cosmosdb_account.this.name

  dynamic "autoscale_settings" {
    for_each = each.value.max_throughput[*]

    content {
      max_throughput = autoscale_settings.value
    }
  }

  # An account is locked while an endpoint joins it. The containers and roles wait too, through the databases.
  depends_on = [azurerm_private_endpoint.inline]
}

resource "azurerm_cosmosdb_sql_container" "this" {
  for_each = local.containers

  name                = each.value.name
  resource_group_name = azurerm_cosmosdb_account.this.resource_group_name
  account_name        = azurerm_cosmosdb_account.this.name
  database_name       = azurerm_cosmosdb_sql_database.this[each.value.database].name

  partition_key_paths   = each.value.partition_key_paths
  partition_key_kind    = length(each.value.partition_key_paths) > 1 ? "MultiHash" : "Hash"
  partition_key_version = each.value.partition_key_version
  default_ttl           = each.value.default_ttl

  dynamic "autoscale_settings" {
    for_each = each.value.max_throughput[*]

    content {
      max_throughput = autoscale_settings.value
    }
  }

  dynamic "unique_key" {
    for_each = each.value.unique_keys

    content {
      paths = unique_key.value
    }
  }
}

resource "azurerm_cosmosdb_sql_role_assignment" "this" {
  for_each = var.data_roles

  resource_group_name = azurerm_cosmosdb_account.this.resource_group_name
  account_name        = azurerm_cosmosdb_account.this.name

  principal_id       = each.value.principal_id
  role_definition_id = "${azurerm_cosmosdb_account.this.id}/sqlRoleDefinitions/${local.role_ids[each.value.access]}"
  scope              = join("/dbs/", concat([azurerm_cosmosdb_account.this.id], each.value.database[*]))

  depends_on = [azurerm_cosmosdb_sql_database.this]
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                           = "log-analytics"
  target_resource_id             = azurerm_cosmosdb_account.this.id
  log_analytics_workspace_id     = var.diagnostics.log_analytics_workspace_id
  log_analytics_destination_type = "Dedicated"

  enabled_log {
    category = "ControlPlaneRequests"
  }
}
