data "aws_partition" "current" {}

data "aws_region" "current" {}

data "aws_caller_identity" "current" {}

locals {
  partition = data.aws_partition.current.partition
  account   = data.aws_caller_identity.current.account_id
  # The topic's own `arn` is unknown until it exists, and would hide the whole policy from the first plan's reviewer.
  arn = "arn:${local.partition}:sns:${data.aws_region.current.region}:${local.account}:${var.name}"

  require_tls = {
    Sid       = "DenyRequestsWithoutTLS"
    Effect    = "Deny"
    Principal = { AWS = "*" }
    Action    = "sns:Publish"
    Resource  = local.arn
    Condition = { Bool = { "aws:SecureTransport" = "false" } }
  }

  # Both the topic's policy and the key's give these an action. SNS wants a different `Sid` on each statement.
  services = [
    for service in var.publishing_services : {
      Sid       = "Allow${replace(title(service), "/[^A-Za-z0-9]/", "")}"
      Effect    = "Allow"
      Principal = { Service = service }
      Condition = { StringEquals = { "aws:SourceAccount" = local.account } }
    }
  ]

  given_statements = jsondecode(coalesce(var.policy, jsonencode({ Statement = [] }))).Statement
}

resource "aws_sns_topic" "this" {
  name                        = var.name
  display_name                = var.display_name
  fifo_topic                  = endswith(var.name, ".fifo")
  content_based_deduplication = var.content_based_deduplication
  kms_master_key_id           = one(concat(var.kms_key[*].arn, aws_kms_key.this[*].arn))

  tags = var.tags
}

# Services cannot use SNS's own key, whose policy is fixed, so alarms to a topic with that key are lost.
resource "aws_kms_key" "this" {
  count = length(var.kms_key[*]) == 0 ? 1 : 0

  description         = "Encrypts the topic ${var.name}"
  enable_key_rotation = true

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(
      [{ Sid = "LetIAMDecide", Effect = "Allow", Principal = { AWS = "arn:${local.partition}:iam::${local.account}:root" }, Action = "kms:*", Resource = "*" }],
      [for service in local.services : merge(service, { Action = ["kms:Decrypt", "kms:GenerateDataKey*"], Resource = "*" })],
    )
  })

  tags = var.tags
}

resource "aws_sns_topic_policy" "this" {
  arn = aws_sns_topic.this.arn

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = flatten([
      local.require_tls,
      [for service in local.services : merge(service, { Action = "sns:Publish", Resource = local.arn })],
      local.given_statements,
    ])
  })
}

resource "aws_sns_topic_subscription" "email" {
  for_each = var.emails

  topic_arn = aws_sns_topic.this.arn
  protocol  = "email"
  endpoint  = each.key
}

resource "aws_sns_topic_subscription" "webhook" {
  for_each = var.webhooks

  topic_arn              = aws_sns_topic.this.arn
  protocol               = "https"
  endpoint               = each.value.url
  endpoint_auto_confirms = true
  raw_message_delivery   = each.value.raw
  filter_policy          = each.value.filter_policy
}
