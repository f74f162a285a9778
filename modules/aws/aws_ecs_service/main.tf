locals {
  max_tasks = coalesce(var.max_tasks, var.min_tasks)

  containers = merge(var.sidecars, {
    (var.container_name) = {
      image       = var.image
      command     = var.command
      environment = var.environment
      secrets     = var.secrets
      essential   = true
    }
  })

  container_definitions = [
    for name, container in local.containers : {
      name        = name
      image       = container.image
      command     = container.command
      essential   = container.essential
      environment = [for key, value in container.environment : { name = key, value = value }]
      secrets     = [for key, arn in container.secrets : { name = key, valueFrom = arn }]

      portMappings = [for port in var.port[*] : { containerPort = port, hostPort = port, protocol = "tcp" } if name == var.container_name]
      mountPoints = [
        for key, volume in var.volumes : { sourceVolume = key, containerPath = volume.path, readOnly = volume.read_only }
        if name == var.container_name
      ]

      logConfiguration = {
        logDriver = "awslogs"
        options = {
          awslogs-group         = aws_cloudwatch_log_group.this.name
          awslogs-region        = aws_cloudwatch_log_group.this.region
          awslogs-stream-prefix = "ecs"
        }
      }
    }
  ]
}

resource "aws_cloudwatch_log_group" "this" {
  name              = "/ecs/${var.name}"
  retention_in_days = var.log_retention_days

  tags = var.tags
}

resource "aws_ecs_task_definition" "this" {
  family                   = var.name
  requires_compatibilities = ["FARGATE"]
  network_mode             = "awsvpc"
  cpu                      = var.cpu
  memory                   = var.memory
  execution_role_arn       = aws_iam_role.execution.arn
  task_role_arn            = aws_iam_role.task.arn
  container_definitions    = jsonencode(local.container_definitions)

  # Each change makes a new revision. The old one stays active, so that a rollback has something to return to.
  skip_destroy = true

  runtime_platform {
    operating_system_family = "LINUX"
    cpu_architecture        = var.architecture
  }

  dynamic "volume" {
    for_each = var.volumes

    content {
      name = volume.key

      efs_volume_configuration {
        file_system_id     = volume.value.file_system_id
        transit_encryption = "ENABLED"

        authorization_config {
          access_point_id = volume.value.access_point_id
          iam             = "ENABLED"
        }
      }
    }
  }

  tags = var.tags
}

resource "aws_ecs_service" "this" {
  name            = var.name
  cluster         = var.cluster_arn
  task_definition = aws_ecs_task_definition.this.arn
  desired_count   = var.min_tasks

  enable_execute_command            = var.enable_exec
  health_check_grace_period_seconds = one(var.load_balancer[*].grace_seconds)
  wait_for_steady_state             = var.wait_for_steady_state
  propagate_tags                    = "SERVICE"

  # With this, a change of `spot` is a deployment. A `launch_type` could change only by replacing the service.
  force_new_deployment = true

  capacity_provider_strategy {
    capacity_provider = var.spot ? "FARGATE_SPOT" : "FARGATE"
    weight            = 1
  }

  deployment_circuit_breaker {
    enable   = true
    rollback = true
  }

  network_configuration {
    subnets          = var.subnet_ids
    security_groups  = var.security_group_ids
    assign_public_ip = false
  }

  dynamic "load_balancer" {
    for_each = var.load_balancer[*]

    content {
      target_group_arn = load_balancer.value.target_group_arn
      container_name   = var.container_name
      container_port   = var.port
    }
  }

  tags = var.tags

  # Tasks need their permissions from the first start to the last stop.
  depends_on = [
    aws_iam_role_policy_attachment.execution,
    aws_iam_role_policy.secrets,
    aws_iam_role_policy.exec,
    aws_iam_role_policy.task,
    aws_iam_role_policy_attachment.task,
  ]

  # The scaling target owns the count, and keeps it between its limits even when they are equal.
  lifecycle {
    ignore_changes = [desired_count]
  }
}

resource "aws_appautoscaling_target" "this" {
  service_namespace  = "ecs"
  scalable_dimension = "ecs:service:DesiredCount"
  resource_id        = "service/${basename(var.cluster_arn)}/${aws_ecs_service.this.name}"
  min_capacity       = var.min_tasks
  max_capacity       = local.max_tasks

  tags = var.tags
}

resource "aws_appautoscaling_policy" "cpu" {
  count = local.max_tasks > var.min_tasks ? 1 : 0

  name               = "cpu"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = aws_appautoscaling_target.this.service_namespace
  scalable_dimension = aws_appautoscaling_target.this.scalable_dimension
  resource_id        = aws_appautoscaling_target.this.resource_id

  target_tracking_scaling_policy_configuration {
    target_value = var.target_cpu_percent

    predefined_metric_specification {
      predefined_metric_type = "ECSServiceAverageCPUUtilization"
    }
  }
}
