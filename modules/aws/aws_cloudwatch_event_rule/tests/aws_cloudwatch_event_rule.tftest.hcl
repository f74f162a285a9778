mock_provider "aws" {
  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock" }
  }
}

variables {
  name     = "nightly"
  schedule = "cron(0 3 * * ? *)"
  targets  = { cleanup = { function_arn = "arn:aws:lambda:eu-west-1:123456789012:function:worker" } }
}

run "may_only_call_its_target" {
  command = plan

  assert {
    condition     = jsondecode(aws_iam_role_policy.this.policy).Statement == [{ Effect = "Allow", Action = "lambda:InvokeFunction", Resource = var.targets.cleanup.function_arn }]
    error_message = "The role must be able to call the target, and do nothing else."
  }
}

run "may_send_to_an_encrypted_queue" {
  command = plan

  variables {
    schedule = "rate(10 minutes)"
    targets  = { jobs = { queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs.fifo", message_group_id = "all" } }
  }

  assert {
    condition     = flatten(jsondecode(aws_iam_role_policy.this.policy).Statement[*].Action) == ["sqs:SendMessage", "kms:Decrypt", "kms:GenerateDataKey"]
    error_message = "The role must be able to use the queue's key."
  }
}

run "rejects_what_eventbridge_would" {
  command = plan

  variables {
    schedule = "cron(0 3 * * * *)"
    targets  = { jobs = { queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs.fifo" } }
  }

  expect_failures = [var.schedule, var.targets]
}
