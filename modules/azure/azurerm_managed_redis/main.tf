locals {
  private_link = {
    id    = azurerm_managed_redis.this.id
    zones = { redisEnterprise = "privatelink.redis.azure.net" }
  }
}

# The provider empties the database to change these, in what a plan shows as an update. A replacement shows the loss.
resource "terraform_data" "layout" {
  input = { clustering_policy = var.clustering_policy, modules = var.modules }
}

resource "azurerm_managed_redis" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  sku_name                  = var.sku_name
  high_availability_enabled = var.high_availability_enabled
  public_network_access     = var.public_network_access_enabled ? "Enabled" : "Disabled"

  default_database {
    client_protocol                    = "Encrypted"
    access_keys_authentication_enabled = var.access_keys_authentication_enabled
    clustering_policy                  = var.clustering_policy
    eviction_policy                    = var.eviction_policy

    persistence_append_only_file_backup_frequency = var.persistence == "1s" ? var.persistence : null
    persistence_redis_database_backup_frequency   = var.persistence == "1s" ? null : var.persistence

    dynamic "module" {
      for_each = var.modules
      iterator = extension

      content {
        name = extension.value
      }
    }
  }

  tags = var.tags

  lifecycle {
    replace_triggered_by = [terraform_data.layout]
    ignore_changes       = [default_database[0].clustering_policy, default_database[0].module]

    # An import can bring in an instance that differs, with no change of `layout` to replace it.
    postcondition {
      condition = alltrue([
        for database in self.default_database :
        database.clustering_policy == var.clustering_policy && length(database.module) == length(var.modules) && length(setsubtract(var.modules, database.module[*].name)) == 0
      ])
      error_message = "The instance has another `clustering_policy` or other `modules` than the entry. Write those that it has: changing them loses its data."
    }
  }
}

resource "azurerm_managed_redis_access_policy_assignment" "this" {
  for_each = var.principal_ids

  managed_redis_id = azurerm_managed_redis.this.id
  object_id        = each.value
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = "${azurerm_managed_redis.this.id}/databases/default"
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category = "ConnectionEvents"
  }
}
