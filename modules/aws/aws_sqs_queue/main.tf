data "aws_partition" "current" {}

data "aws_region" "current" {}

data "aws_caller_identity" "current" {}

locals {
  account = data.aws_caller_identity.current.account_id
  # The queue's own `arn` is unknown until it exists, and would hide the whole policy from the first plan's reviewer.
  arn     = "arn:${data.aws_partition.current.partition}:sqs:${data.aws_region.current.region}:${local.account}:${var.name}"
  is_fifo = endswith(var.name, ".fifo")

  require_tls = {
    Sid       = "DenyRequestsWithoutTLS"
    Effect    = "Deny"
    Principal = { AWS = "*" }
    Action    = "sqs:*"
    Resource  = local.arn
    Condition = { Bool = { "aws:SecureTransport" = "false" } }
  }

  senders = concat(values(var.senders), [for topic in var.topics : { service = "sns.amazonaws.com", source_arn = topic.topic_arn }])

  allow_senders = [
    for sender in local.senders : {
      Effect    = "Allow"
      Principal = { Service = sender.service }
      Action    = "sqs:SendMessage"
      Resource  = local.arn
      # A bucket's ARN names no account, and anyone may take the name of a deleted bucket.
      Condition = merge(
        { ArnLike = { "aws:SourceArn" = sender.source_arn } },
        sender.service == "s3.amazonaws.com" ? { StringEquals = { "aws:SourceAccount" = local.account } } : {},
      )
    }
  ]

  given_statements = jsondecode(coalesce(var.policy, jsonencode({ Statement = [] }))).Statement
}

resource "aws_sqs_queue" "this" {
  name                        = var.name
  fifo_queue                  = local.is_fifo
  content_based_deduplication = var.content_based_deduplication

  visibility_timeout_seconds = var.visibility_timeout_seconds
  message_retention_seconds  = var.message_retention_seconds
  delay_seconds              = var.delay_seconds
  receive_wait_time_seconds  = var.receive_wait_time_seconds
  max_message_size           = var.max_message_size

  sqs_managed_sse_enabled = var.kms_key_arn == null ? true : null
  kms_master_key_id       = var.kms_key_arn

  tags = var.tags
}

resource "aws_sqs_queue_policy" "this" {
  queue_url = aws_sqs_queue.this.url

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = flatten([local.require_tls, local.allow_senders, local.given_statements])
  })
}

# Set here and not on the queue, where removing it would leave it in force.
resource "aws_sqs_queue_redrive_policy" "this" {
  count = length(var.dead_letter[*]) > 0 ? 1 : 0

  queue_url      = aws_sqs_queue.this.url
  redrive_policy = jsonencode({ deadLetterTargetArn = var.dead_letter.queue_arn, maxReceiveCount = var.dead_letter.max_receive_count })
}

resource "aws_sns_topic_subscription" "this" {
  for_each = var.topics

  topic_arn            = each.value.topic_arn
  protocol             = "sqs"
  endpoint             = aws_sqs_queue.this.arn
  raw_message_delivery = each.value.raw
  filter_policy        = each.value.filter_policy

  # SNS drops what it delivers before the policy admits it.
  depends_on = [aws_sqs_queue_policy.this]
}
