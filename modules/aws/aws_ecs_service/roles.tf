data "aws_partition" "current" {}

locals {
  trust_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "ecs-tasks.amazonaws.com" }, Action = "sts:AssumeRole" }]
  })

  # What follows the seventh part of a secret's ARN chooses a key or a version, and is no part of the resource.
  secret_arns = flatten([for container in local.containers : [for arn in container.secrets : regex("^(?:[^:]*:){5}[^:]*(?::[^:]*)?", arn)]])
}

# ECS has this role while it starts a task: it pulls the image, reads the secrets and writes the logs.
resource "aws_iam_role" "execution" {
  name                 = "${var.name}-execution"
  assume_role_policy   = local.trust_policy
  permissions_boundary = var.permissions_boundary

  tags = var.tags
}

resource "aws_iam_role_policy_attachment" "execution" {
  role       = aws_iam_role.execution.name
  policy_arn = "arn:${data.aws_partition.current.partition}:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy"

  # An entry's `depends_on` can hide the partition from a plan, which would then detach the policy for a while.
  lifecycle {
    ignore_changes = [policy_arn]
  }
}

resource "aws_iam_role_policy" "secrets" {
  count = sum([for container in local.containers : length(container.secrets)]) == 0 ? 0 : 1

  name = "secrets"
  role = aws_iam_role.execution.name
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(
      [{ Effect = "Allow", Action = ["secretsmanager:GetSecretValue", "ssm:GetParameters"], Resource = distinct(local.secret_arns) }],
      [for arn in var.secret_kms_key_arns : { Effect = "Allow", Action = ["kms:Decrypt"], Resource = [arn] }],
    )
  })
}

# The containers have this role.
resource "aws_iam_role" "task" {
  name                 = "${var.name}-task"
  assume_role_policy   = local.trust_policy
  permissions_boundary = var.permissions_boundary

  tags = var.tags
}

resource "aws_iam_role_policy" "task" {
  for_each = var.inline_policies

  name   = each.key
  role   = aws_iam_role.task.name
  policy = each.value
}

resource "aws_iam_role_policy_attachment" "task" {
  for_each = var.policy_arns

  role       = aws_iam_role.task.name
  policy_arn = each.value
}

resource "aws_iam_role_policy" "exec" {
  count = var.enable_exec ? 1 : 0

  name = "ecs-exec"
  role = aws_iam_role.task.name
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["ssmmessages:CreateControlChannel", "ssmmessages:CreateDataChannel", "ssmmessages:OpenControlChannel", "ssmmessages:OpenDataChannel"]
      Resource = "*"
    }]
  })
}
