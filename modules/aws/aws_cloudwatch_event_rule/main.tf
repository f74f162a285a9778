locals {
  arns = {
    for name, target in var.targets :
    name => coalesce(target.function_arn, target.queue_arn, target.topic_arn, target.state_machine_arn, target.event_bus_arn)
  }

  # By the service in the target's ARN.
  actions = {
    events = "events:PutEvents"
    lambda = "lambda:InvokeFunction"
    sns    = "sns:Publish"
    sqs    = "sqs:SendMessage"
    states = "states:StartExecution"
  }

  # A queue's or topic's key is not known here. The condition lets only those services use it for the role.
  use_keys = {
    Effect    = "Allow"
    Action    = ["kms:Decrypt", "kms:GenerateDataKey"]
    Resource  = "*"
    Condition = { StringLike = { "kms:ViaService" = ["sns.*.amazonaws.com", "sqs.*.amazonaws.com"] } }
  }
}

resource "aws_cloudwatch_event_rule" "this" {
  name                = var.name
  description         = var.description
  event_bus_name      = var.event_bus
  schedule_expression = var.schedule
  event_pattern       = var.event_pattern
  state               = var.enabled ? "ENABLED" : "DISABLED"

  tags = var.tags
}

resource "aws_cloudwatch_event_target" "this" {
  for_each = var.targets

  event_bus_name = aws_cloudwatch_event_rule.this.event_bus_name
  rule           = aws_cloudwatch_event_rule.this.name
  target_id      = each.key
  arn            = local.arns[each.key]
  role_arn       = aws_iam_role.this.arn
  input          = each.value.input
  input_path     = each.value.input_path

  dynamic "sqs_target" {
    for_each = each.value.message_group_id[*]

    content {
      message_group_id = sqs_target.value
    }
  }

  dynamic "dead_letter_config" {
    for_each = each.value.dead_letter_queue_arn[*]

    content {
      arn = dead_letter_config.value
    }
  }

  depends_on = [aws_iam_role_policy.this]
}

# A role's name is unique in the account, while each region and bus may have a rule of this name.
resource "aws_iam_role" "this" {
  name_prefix          = "${substr(var.name, 0, 37)}-"
  permissions_boundary = var.permissions_boundary

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "events.amazonaws.com" }, Action = "sts:AssumeRole" }]
  })

  tags = var.tags
}

resource "aws_iam_role_policy" "this" {
  name = "targets"
  role = aws_iam_role.this.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(
      [for arn in local.arns : { Effect = "Allow", Action = local.actions[split(":", arn)[2]], Resource = arn }],
      [for statement in [local.use_keys] : statement if anytrue([for arn in local.arns : contains(["sns", "sqs"], split(":", arn)[2])])],
    )
  })
}
