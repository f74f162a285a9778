locals {
  # After the provider's name, an ID's steps alternate between a type and a name.
  target_type = join("/", [for at, step in split("/", var.target_resource_id) : step if at == 6 || (at > 6 && at % 2 == 1)])
}

resource "azurerm_monitor_metric_alert" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  description         = var.description
  enabled             = var.enabled

  scopes      = [var.target_resource_id]
  severity    = var.severity
  frequency   = var.frequency
  window_size = var.window_size

  criteria {
    metric_namespace = var.metric_namespace != null ? var.metric_namespace : local.target_type
    metric_name      = var.metric_name
    aggregation      = var.aggregation
    operator         = var.operator
    threshold        = var.threshold

    dynamic "dimension" {
      for_each = var.dimensions

      content {
        name     = dimension.key
        operator = "Include"
        values   = dimension.value
      }
    }
  }

  dynamic "action" {
    for_each = var.action_group_ids

    content {
      action_group_id = action.value
    }
  }

  tags = var.tags
}
