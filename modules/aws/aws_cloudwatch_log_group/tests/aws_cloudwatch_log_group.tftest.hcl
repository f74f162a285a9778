mock_provider "aws" {}

variables {
  name = "/shop/audit"
}

run "expires_and_counts" {
  command = plan

  variables {
    metrics = { Errors = { namespace = "Shop", pattern = "ERROR" } }
  }

  assert {
    condition     = aws_cloudwatch_log_group.this.retention_in_days == 90 && one(aws_cloudwatch_log_metric_filter.this["Errors"].metric_transformation).value == "1"
    error_message = "Logs must expire, and each match must count once."
  }

  assert {
    condition     = aws_cloudwatch_log_metric_filter.this["Errors"].log_group_name == aws_cloudwatch_log_group.this.id
    error_message = "A filter must be replaced with its group."
  }
}

run "rejects_what_cloudwatch_would" {
  command = plan

  variables {
    retention_days = 45
    metrics        = { Errors = { namespace = "AWS/Logs", pattern = "ERROR" } }
  }

  expect_failures = [var.retention_days, var.metrics]
}
