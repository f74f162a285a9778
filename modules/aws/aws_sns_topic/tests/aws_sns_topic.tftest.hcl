mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_data "aws_region" {
    defaults = { region = "eu-west-1" }
  }

  mock_data "aws_caller_identity" {
    defaults = { account_id = "123456789012" }
  }

  mock_resource "aws_sns_topic" {
    defaults = { arn = "arn:aws:sns:eu-west-1:123456789012:orders" }
  }
}

variables {
  name = "alarms"
}

run "alarms_can_use_the_key" {
  command = plan

  assert {
    condition     = [for it in jsondecode(aws_kms_key.this[0].policy).Statement : try(it.Principal.Service, "iam")] == ["iam", "budgets.amazonaws.com", "cloudwatch.amazonaws.com"]
    error_message = "The key must admit the services that publish."
  }

  assert {
    condition     = alltrue([for it in jsondecode(aws_sns_topic_policy.this.policy).Statement : it.Condition.StringEquals["aws:SourceAccount"] == "123456789012" if it.Effect == "Allow"])
    error_message = "Services may publish only for this account."
  }
}

run "a_given_key" {
  command = plan

  variables {
    kms_key = { arn = "arn:aws:kms:eu-west-1:123456789012:key/1" }
    emails  = ["on-call@example.com"]
  }

  assert {
    condition     = length(aws_kms_key.this) == 0 && aws_sns_topic.this.kms_master_key_id == var.kms_key.arn
    error_message = "A given key must take the place of the module's own."
  }

  assert {
    condition     = aws_sns_topic_subscription.email["on-call@example.com"].protocol == "email"
    error_message = "Each address must be subscribed."
  }
}

run "rejects_what_would_never_arrive" {
  command = plan

  variables {
    name                = "orders.fifo"
    emails              = ["on-call@example.com"]
    publishing_services = ["events.amazonaws.com"]
  }

  expect_failures = [var.emails, var.publishing_services]
}
