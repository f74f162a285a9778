data "aws_partition" "current" {}

data "aws_caller_identity" "current" {}

locals {
  account      = data.aws_caller_identity.current.account_id
  has_own_role = length(var.role[*]) == 0
  log_group    = "/aws/lambda/${var.name}"

  runtime_statements = concat(
    [{
      Action   = ["logs:CreateLogStream", "logs:PutLogEvents"]
      Resource = "arn:${data.aws_partition.current.partition}:logs:*:${local.account}:log-group:${local.log_group}:*"
    }],
    var.tracing ? [{ Action = ["xray:PutTelemetryRecords", "xray:PutTraceSegments"], Resource = "*" }] : [],
    length(var.subnet_ids) == 0 ? [] : [{
      Action = [
        "ec2:AssignPrivateIpAddresses", "ec2:CreateNetworkInterface", "ec2:DeleteNetworkInterface",
        "ec2:DescribeNetworkInterfaces", "ec2:DescribeSubnets", "ec2:UnassignPrivateIpAddresses",
      ]
      Resource = "*"
    }],
  )

  source_statements = concat(
    [for queue in var.queues : { Action = ["sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ReceiveMessage"], Resource = queue.queue_arn }],
    [for stream in var.streams : { Action = ["dynamodb:DescribeStream", "dynamodb:GetRecords", "dynamodb:GetShardIterator"], Resource = stream.stream_arn }],
    length(var.streams) == 0 ? [] : [{ Action = ["dynamodb:ListStreams"], Resource = "*" }],
  )
}

resource "aws_lambda_function" "this" {
  function_name = var.name
  description   = var.description
  role          = one(concat(var.role[*].arn, aws_iam_role.this[*].arn))

  # The path from `!zip` or `!path` holds a hash of the content, so new code is a new `filename`.
  filename          = var.filename
  s3_bucket         = one(var.s3[*].bucket_id)
  s3_key            = one(var.s3[*].key)
  s3_object_version = one(var.s3[*].version)
  image_uri         = var.image_uri
  package_type      = var.runtime == null ? "Image" : "Zip"
  runtime           = var.runtime
  handler           = var.handler
  layers            = length(var.layers) == 0 ? null : var.layers

  architectures                  = [var.architecture]
  memory_size                    = var.memory_size
  timeout                        = var.timeout
  reserved_concurrent_executions = coalesce(var.reserved_concurrency, -1)

  ephemeral_storage {
    size = var.ephemeral_storage
  }

  tracing_config {
    mode = var.tracing ? "Active" : "PassThrough"
  }

  dynamic "environment" {
    for_each = length(var.environment) == 0 ? [] : [1]

    content {
      variables = var.environment
    }
  }

  dynamic "vpc_config" {
    for_each = length(var.subnet_ids) == 0 ? [] : [1]

    content {
      subnet_ids         = var.subnet_ids
      security_group_ids = var.security_group_ids
    }
  }

  tags = var.tags

  # Lambda tries the role when it makes the function, and needs it again to remove the function's network interfaces.
  depends_on = [aws_cloudwatch_log_group.this, aws_iam_role_policy.runtime, aws_iam_role_policy.inline, aws_iam_role_policy_attachment.this]
}

resource "aws_cloudwatch_log_group" "this" {
  name              = local.log_group
  retention_in_days = var.log_retention_days

  tags = var.tags
}

# A role's name is unique in the account, while each region may have a function of this name.
resource "aws_iam_role" "this" {
  count = local.has_own_role ? 1 : 0

  name_prefix          = "${substr(var.name, 0, 37)}-"
  permissions_boundary = var.permissions_boundary

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "lambda.amazonaws.com" }, Action = "sts:AssumeRole" }]
  })

  tags = var.tags
}

resource "aws_iam_role_policy" "runtime" {
  count = local.has_own_role ? 1 : 0

  name   = "lambda-runtime"
  role   = aws_iam_role.this[0].name
  policy = jsonencode({ Version = "2012-10-17", Statement = [for it in local.runtime_statements : merge({ Effect = "Allow" }, it)] })
}

resource "aws_iam_role_policy" "sources" {
  count = local.has_own_role && length(var.queues) + length(var.streams) > 0 ? 1 : 0

  name   = "lambda-sources"
  role   = aws_iam_role.this[0].name
  policy = jsonencode({ Version = "2012-10-17", Statement = [for it in local.source_statements : merge({ Effect = "Allow" }, it)] })
}

resource "aws_iam_role_policy" "inline" {
  for_each = var.inline_policies

  name   = each.key
  role   = aws_iam_role.this[0].name
  policy = each.value
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each = var.policy_arns

  role       = aws_iam_role.this[0].name
  policy_arn = each.value
}

resource "aws_lambda_event_source_mapping" "queue" {
  for_each = var.queues

  function_name                      = aws_lambda_function.this.arn
  event_source_arn                   = each.value.queue_arn
  enabled                            = each.value.enabled
  batch_size                         = each.value.batch_size
  maximum_batching_window_in_seconds = each.value.batch_window_seconds
  function_response_types            = each.value.report_item_failures ? ["ReportBatchItemFailures"] : []

  dynamic "scaling_config" {
    for_each = each.value.max_concurrency[*]

    content {
      maximum_concurrency = scaling_config.value
    }
  }

  tags = var.tags

  depends_on = [aws_iam_role_policy.sources]
}

resource "aws_lambda_event_source_mapping" "stream" {
  for_each = var.streams

  function_name           = aws_lambda_function.this.arn
  event_source_arn        = each.value.stream_arn
  enabled                 = each.value.enabled
  starting_position       = each.value.starting_position
  batch_size              = each.value.batch_size
  maximum_retry_attempts  = each.value.max_retries
  function_response_types = each.value.report_item_failures ? ["ReportBatchItemFailures"] : []

  tags = var.tags

  depends_on = [aws_iam_role_policy.sources]
}

# Permissions go with their function. Unlike its name, its ID is unknown while it is replaced, so they are made again.
resource "aws_lambda_permission" "topic" {
  for_each = var.topics

  statement_id  = "topic-${each.key}"
  function_name = aws_lambda_function.this.id
  action        = "lambda:InvokeFunction"
  principal     = "sns.amazonaws.com"
  source_arn    = each.value.topic_arn
}

resource "aws_sns_topic_subscription" "this" {
  for_each = var.topics

  topic_arn     = each.value.topic_arn
  protocol      = "lambda"
  endpoint      = aws_lambda_function.this.arn
  filter_policy = each.value.filter_policy

  depends_on = [aws_lambda_permission.topic]
}

resource "aws_lambda_permission" "invoker" {
  for_each = var.invokers

  statement_id   = "invoker-${each.key}"
  function_name  = aws_lambda_function.this.id
  action         = "lambda:InvokeFunction"
  principal      = each.value.service
  source_arn     = each.value.source_arn
  source_account = each.value.source_account
}
