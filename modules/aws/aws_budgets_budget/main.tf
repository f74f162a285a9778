locals {
  alerts = concat(
    [for percent in var.actual_percents : { type = "ACTUAL", percent = percent }],
    [for percent in var.forecast_percents : { type = "FORECASTED", percent = percent }],
  )

  filters = {
    Service       = var.services
    LinkedAccount = var.account_ids
    TagKeyValue   = [for key, value in var.cost_tags : format("user:%s$%s", key, value)]
  }
}

resource "aws_budgets_budget" "this" {
  name         = var.name
  budget_type  = "COST"
  limit_amount = var.amount
  limit_unit   = var.currency
  time_unit    = var.time_unit

  dynamic "cost_filter" {
    for_each = { for name, values in local.filters : name => values if length(values) > 0 }

    content {
      name   = cost_filter.key
      values = cost_filter.value
    }
  }

  # While credits last, they would hide what the account really uses.
  cost_types {
    include_credit = false
    include_refund = false
  }

  dynamic "notification" {
    for_each = local.alerts

    content {
      notification_type          = notification.value.type
      comparison_operator        = "GREATER_THAN"
      threshold                  = notification.value.percent
      threshold_type             = "PERCENTAGE"
      subscriber_email_addresses = var.emails
      subscriber_sns_topic_arns  = var.topic_arn[*]
    }
  }

  tags = var.tags
}
