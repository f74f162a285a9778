locals {
  limits = {
    GreaterThanThreshold          = var.above
    GreaterThanOrEqualToThreshold = var.at_least
    LessThanThreshold             = var.below
    LessThanOrEqualToThreshold    = var.at_most
  }

  comparison = one([for name, limit in local.limits : name if limit != null])
  is_formula = var.formula != null
  # CloudWatch takes percentiles and the like in another argument.
  is_plain_statistic = contains(["Average", "Maximum", "Minimum", "SampleCount", "Sum"], var.statistic)
}

resource "aws_cloudwatch_metric_alarm" "this" {
  alarm_name        = var.name
  alarm_description = var.description

  namespace          = var.namespace
  metric_name        = var.metric
  dimensions         = local.is_formula ? null : var.dimensions
  period             = local.is_formula ? null : var.period
  statistic          = !local.is_formula && local.is_plain_statistic ? var.statistic : null
  extended_statistic = !local.is_formula && !local.is_plain_statistic ? var.statistic : null

  dynamic "metric_query" {
    for_each = var.formula[*]

    content {
      id          = "result"
      expression  = metric_query.value.expression
      label       = var.name
      return_data = true
    }
  }

  dynamic "metric_query" {
    for_each = merge(var.formula[*].metrics...)

    content {
      id = metric_query.key

      metric {
        namespace   = metric_query.value.namespace
        metric_name = metric_query.value.metric
        dimensions  = metric_query.value.dimensions
        stat        = coalesce(metric_query.value.statistic, var.statistic)
        period      = var.period
      }
    }
  }

  comparison_operator = local.comparison
  threshold           = local.limits[local.comparison]
  evaluation_periods  = var.evaluation_periods
  datapoints_to_alarm = var.datapoints_to_alarm
  treat_missing_data  = var.treat_missing_data

  actions_enabled = var.actions_enabled
  alarm_actions   = concat(var.topic_arns, var.action_arns)
  ok_actions      = var.notify_when_cleared ? var.topic_arns : []

  tags = var.tags
}
