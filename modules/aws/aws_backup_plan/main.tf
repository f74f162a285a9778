data "aws_partition" "current" {}

resource "aws_backup_plan" "this" {
  name = var.name

  dynamic "rule" {
    for_each = var.rules

    content {
      rule_name                    = rule.key
      target_vault_name            = aws_backup_vault.this.name
      schedule                     = rule.value.schedule
      schedule_expression_timezone = rule.value.timezone
      enable_continuous_backup     = rule.value.continuous

      lifecycle {
        delete_after       = rule.value.retention_days
        cold_storage_after = rule.value.cold_storage_days
      }

      dynamic "copy_action" {
        for_each = rule.value.copy_to_vault_arns

        content {
          destination_vault_arn = copy_action.value

          lifecycle {
            delete_after       = rule.value.retention_days
            cold_storage_after = rule.value.cold_storage_days
          }
        }
      }
    }
  }

  tags = var.tags
}

resource "aws_backup_vault" "this" {
  name        = var.name
  kms_key_arn = var.kms_key_arn

  tags = var.tags
}

resource "aws_backup_selection" "this" {
  name         = var.name
  plan_id      = aws_backup_plan.this.id
  iam_role_arn = aws_iam_role.this.arn
  resources    = var.resource_arns

  dynamic "selection_tag" {
    for_each = var.resource_tags

    content {
      type  = "STRINGEQUALS"
      key   = selection_tag.key
      value = selection_tag.value
    }
  }

  depends_on = [aws_iam_role_policy_attachment.this]
}

# A role's name is unique in the account, while each region may have a plan of this name.
resource "aws_iam_role" "this" {
  name_prefix          = "${substr(var.name, 0, 37)}-"
  permissions_boundary = var.permissions_boundary

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { Service = "backup.amazonaws.com" }, Action = "sts:AssumeRole" }]
  })

  tags = var.tags
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each = {
    backup = "service-role/AWSBackupServiceRolePolicyForBackup"
    s3     = "AWSBackupServiceRolePolicyForS3Backup"
  }

  role       = aws_iam_role.this.name
  policy_arn = "arn:${data.aws_partition.current.partition}:iam::aws:policy/${each.value}"

  # An entry's `depends_on` can hide the partition from a plan, which would then detach the policy for a while.
  lifecycle {
    ignore_changes = [policy_arn]
  }
}
