resource "azurerm_monitor_scheduled_query_rules_alert_v2" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)
  description         = var.description
  enabled             = var.enabled

  scopes                = [var.target_resource_id]
  severity              = var.severity
  evaluation_frequency  = var.frequency
  window_duration       = var.window_size
  skip_query_validation = var.skip_query_validation

  # Azure refuses to resolve an alert that is checked only daily.
  auto_mitigation_enabled = var.frequency != "P1D"

  criteria {
    query                   = var.query
    time_aggregation_method = var.measure == null ? "Count" : var.measure.aggregation
    metric_measure_column   = one(var.measure[*].column)
    operator                = var.operator
    threshold               = var.threshold

    failing_periods {
      minimum_failing_periods_to_trigger_alert = 1
      number_of_evaluation_periods             = 1
    }
  }

  dynamic "action" {
    for_each = length(var.action_group_ids) > 0 ? [true] : []

    content {
      action_groups = var.action_group_ids
    }
  }

  tags = var.tags
}
