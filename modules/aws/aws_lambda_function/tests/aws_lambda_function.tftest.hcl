mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_data "aws_caller_identity" {
    defaults = { account_id = "123456789012" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock" }
  }
}

variables {
  name     = "worker"
  runtime  = "python3.13"
  handler  = "main.handle"
  filename = "worker.zip"
}

run "may_only_write_its_own_logs" {
  command = plan

  assert {
    condition     = jsondecode(aws_iam_role_policy.runtime[0].policy).Statement[*].Resource == ["arn:aws:logs:*:123456789012:log-group:/aws/lambda/worker:*"] && length(aws_iam_role_policy.sources) == 0
    error_message = "A function must get no permission that it was not given."
  }
}

run "a_queue_and_a_network_bring_their_permissions" {
  command = plan

  variables {
    subnet_ids         = ["subnet-0a"]
    security_group_ids = ["sg-0a"]
    queues             = { jobs = { queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs" } }
  }

  assert {
    condition     = jsondecode(aws_iam_role_policy.sources[0].policy).Statement[*].Resource == [aws_lambda_event_source_mapping.queue["jobs"].event_source_arn]
    error_message = "The function must be able to read its queue, and no other."
  }

  assert {
    condition     = strcontains(aws_iam_role_policy.runtime[0].policy, "ec2:CreateNetworkInterface")
    error_message = "Lambda must be able to join the network."
  }
}

run "permissions_are_replaced_with_the_function" {
  command = plan

  variables {
    topics   = { orders = { topic_arn = "arn:aws:sns:eu-west-1:123456789012:orders" } }
    invokers = { logs = { service = "logs.amazonaws.com", source_arn = "arn:aws:logs:eu-west-1:123456789012:log-group:shop:*" } }
  }

  assert {
    condition     = distinct([aws_lambda_permission.topic["orders"].function_name, aws_lambda_permission.invoker["logs"].function_name]) == tolist([aws_lambda_function.this.id])
    error_message = "A permission must name its function by the ID."
  }
}

run "rejects_what_lambda_would" {
  command = plan

  variables {
    s3          = { bucket_id = "code", key = "worker.zip" }
    environment = { AWS_REGION = "eu-west-1" }
    queues      = { jobs = { queue_arn = "arn:aws:sqs:eu-west-1:123456789012:jobs", batch_size = 50 } }
  }

  expect_failures = [var.filename, var.environment, var.queues]
}
