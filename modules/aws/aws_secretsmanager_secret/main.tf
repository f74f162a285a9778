resource "aws_secretsmanager_secret" "this" {
  name                    = var.name
  description             = var.description
  kms_key_id              = var.kms_key_arn
  recovery_window_in_days = var.recovery_window_in_days

  dynamic "replica" {
    for_each = var.replicas

    content {
      region     = replica.key
      kms_key_id = replica.value.kms_key_arn
    }
  }

  tags = var.tags
}

ephemeral "random_password" "generated" {
  count = var.generate == null ? 0 : 1

  length  = var.generate.length
  special = var.generate.special
}

# The provider refreshes a write-only version without reading it, so the plan identity needs no right to the value.
resource "aws_secretsmanager_secret_version" "this" {
  count = var.value_version == null ? 0 : 1

  secret_id                = aws_secretsmanager_secret.this.id
  secret_string_wo         = var.generate == null ? var.value : ephemeral.random_password.generated[0].result
  secret_string_wo_version = var.value_version
}

resource "aws_secretsmanager_secret_policy" "this" {
  count = length(var.reader_arns) == 0 ? 0 : 1

  secret_arn          = aws_secretsmanager_secret.this.arn
  block_public_policy = true

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { AWS = var.reader_arns }
      Action    = ["secretsmanager:DescribeSecret", "secretsmanager:GetSecretValue"]
      Resource  = "*"
    }]
  })
}
