data "azurerm_client_config" "current" {
  count = var.subscription ? 1 : 0
}

locals {
  activity_log = ["Administrative", "Alert", "Autoscale", "Policy", "Recommendation", "ResourceHealth", "Security", "ServiceHealth"]
  categories   = var.log_categories != null ? var.log_categories : var.subscription ? toset(local.activity_log) : null
}

resource "azurerm_monitor_diagnostic_setting" "this" {
  name               = var.name
  target_resource_id = var.subscription ? "/subscriptions/${data.azurerm_client_config.current[0].subscription_id}" : var.target_resource_id

  log_analytics_workspace_id     = var.log_analytics_workspace_id
  log_analytics_destination_type = var.dedicated_tables_enabled ? "Dedicated" : null
  storage_account_id             = var.storage_account_id
  eventhub_authorization_rule_id = one(var.eventhub[*].authorization_rule_id)
  eventhub_name                  = one(var.eventhub[*].name)

  dynamic "enabled_log" {
    for_each = local.categories == null ? ["allLogs"] : []

    content {
      category_group = enabled_log.value
    }
  }

  dynamic "enabled_log" {
    for_each = local.categories == null ? [] : local.categories

    content {
      category = enabled_log.value
    }
  }

  dynamic "enabled_metric" {
    for_each = var.metric_categories

    content {
      category = enabled_metric.value
    }
  }
}
