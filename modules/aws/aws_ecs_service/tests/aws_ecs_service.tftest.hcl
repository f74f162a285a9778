mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock" }
  }
}

variables {
  name               = "shop"
  cluster_arn        = "arn:aws:ecs:eu-west-1:123456789012:cluster/main"
  subnet_ids         = ["subnet-1"]
  security_group_ids = ["sg-1"]
  image              = "shop:1"
}

run "is_private_and_may_do_nothing" {
  command = plan

  assert {
    condition     = !aws_ecs_service.this.network_configuration[0].assign_public_ip && aws_ecs_service.this.deployment_circuit_breaker[0].rollback
    error_message = "Tasks must be private, and a failed deployment rolled back."
  }

  assert {
    condition     = length(aws_iam_role_policy.secrets) + length(aws_iam_role_policy.exec) + length(aws_appautoscaling_policy.cpu) == 0 && aws_appautoscaling_target.this.max_capacity == 1
    error_message = "Nothing may be granted or scaled unasked."
  }
}

run "reads_only_its_secrets" {
  command = plan

  variables {
    port      = 8080
    max_tasks = 4
    secrets   = { PASSWORD = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-AbCdEf:password::" }
    sidecars  = { agent = { image = "agent:1", secrets = { KEY = "arn:aws:ssm:eu-west-1:123456789012:parameter/key" } } }
  }

  assert {
    condition = jsondecode(aws_iam_role_policy.secrets[0].policy).Statement[0].Resource == [
      "arn:aws:ssm:eu-west-1:123456789012:parameter/key",
      "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-AbCdEf",
    ]
    error_message = "The role must read each container's secrets, named without their JSON keys."
  }

  assert {
    condition     = [for it in jsondecode(aws_ecs_task_definition.this.container_definitions) : length(it.portMappings)] == [0, 1]
    error_message = "Only the main container may have the port."
  }

  assert {
    condition     = aws_appautoscaling_policy.cpu[0].resource_id == "service/main/shop"
    error_message = "A range of tasks must scale the service."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    cpu           = 1024
    secrets       = { PASSWORD = "plain" }
    max_tasks     = 0
    load_balancer = { target_group_arn = null }
  }

  expect_failures = [var.memory, var.secrets, var.max_tasks, var.load_balancer]
}
