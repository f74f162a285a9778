mock_provider "aws" {}

variables {
  name = "main"
}

run "runs_fargate_with_metrics" {
  command = plan

  assert {
    condition     = one(aws_ecs_cluster.this.setting).value == "enabled" && one(aws_ecs_cluster_capacity_providers.this.default_capacity_provider_strategy).capacity_provider == "FARGATE"
    error_message = "Metrics must be on, and Spot must not be the default."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    name               = "a b"
    container_insights = "on"
  }

  expect_failures = [var.name, var.container_insights]
}
