mock_provider "aws" {}

variables {
  name   = "monthly"
  amount = 2000
  emails = ["finance@example.com"]
}

run "warns_and_filters" {
  command = plan

  variables {
    cost_tags = { team = "shop" }
  }

  assert {
    condition     = toset([for it in aws_budgets_budget.this.notification : "${it.notification_type} ${it.threshold}"]) == toset(["ACTUAL 80", "ACTUAL 100", "FORECASTED 100"])
    error_message = "A budget must warn before it is spent."
  }

  assert {
    condition     = one(one(aws_budgets_budget.this.cost_filter).values) == "user:team$shop"
    error_message = "A tag must be spelt as the bill spells it."
  }
}

run "rejects_no_listener_and_a_daily_forecast" {
  command = plan

  variables {
    emails    = []
    time_unit = "DAILY"
  }

  expect_failures = [var.emails, var.forecast_percents]
}
