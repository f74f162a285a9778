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
}

variables {
  name = "jobs"
}

run "defaults_are_safe" {
  command = plan

  assert {
    condition     = aws_sqs_queue.this.sqs_managed_sse_enabled && jsondecode(aws_sqs_queue_policy.this.policy).Statement[*].Effect == ["Deny"]
    error_message = "A queue must be encrypted, refuse requests without TLS, and admit nobody."
  }
}

run "a_topic_may_send" {
  command = plan

  variables {
    dead_letter = { queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs-failed" }
    topics      = { orders = { topic_arn = "arn:aws:sns:eu-west-1:123456789012:orders" } }
  }

  assert {
    condition     = jsondecode(aws_sqs_queue_policy.this.policy).Statement[1].Condition == { ArnLike = { "aws:SourceArn" = var.topics.orders.topic_arn } }
    error_message = "Only the named topic may send."
  }

  assert {
    condition     = jsondecode(aws_sqs_queue_redrive_policy.this[0].redrive_policy).maxReceiveCount == 5
    error_message = "A message that keeps failing must move."
  }
}

run "rejects_fifo_options_on_a_standard_queue" {
  command = plan

  variables {
    content_based_deduplication = true
    dead_letter                 = { queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs.fifo" }
  }

  expect_failures = [var.content_based_deduplication, var.dead_letter]
}
