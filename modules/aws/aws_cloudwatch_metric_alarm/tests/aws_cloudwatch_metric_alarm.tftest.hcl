mock_provider "aws" {}

variables {
  name  = "slow"
  above = 0
}

run "a_percentile" {
  command = plan

  variables {
    namespace  = "AWS/Lambda"
    metric     = "Duration"
    statistic  = "p99"
    topic_arns = ["arn:aws:sns:eu-west-1:123456789012:orders"]
  }

  assert {
    condition     = aws_cloudwatch_metric_alarm.this.extended_statistic == "p99" && aws_cloudwatch_metric_alarm.this.comparison_operator == "GreaterThanThreshold"
    error_message = "A percentile must be an extended statistic, and 0 must count as a limit."
  }

  assert {
    condition     = aws_cloudwatch_metric_alarm.this.ok_actions == toset(var.topic_arns)
    error_message = "The topic must hear when the alarm clears."
  }
}

run "a_formula" {
  command = plan

  variables {
    formula = { expression = "errors / 60", metrics = { errors = { namespace = "AWS/Lambda", metric = "Errors" } } }
  }

  assert {
    condition     = [for query in aws_cloudwatch_metric_alarm.this.metric_query : query.id if query.return_data == true] == ["result"] && length(aws_cloudwatch_metric_alarm.this.metric_query) == 2
    error_message = "Only the formula may be judged."
  }
}

run "rejects_no_metric_and_two_limits" {
  command = plan

  variables {
    below = 5
  }

  expect_failures = [var.metric, var.above]
}
