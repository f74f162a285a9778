locals {
  require_tls = {
    Sid       = "DenyClientsWithoutTLS"
    Effect    = "Deny"
    Principal = { AWS = "*" }
    Action    = "*"
    Resource  = aws_efs_file_system.this.arn
    Condition = { Bool = { "aws:SecureTransport" = "false" } }
  }

  # Once it has any policy, EFS admits only those whom the policy or IAM allows.
  allow_mount_targets = {
    Sid       = "AllowClientsOfMountTargets"
    Effect    = "Allow"
    Principal = { AWS = "*" }
    Action    = ["elasticfilesystem:ClientMount", "elasticfilesystem:ClientWrite", "elasticfilesystem:ClientRootAccess"]
    Resource  = aws_efs_file_system.this.arn
    Condition = { Bool = { "elasticfilesystem:AccessedViaMountTarget" = "true" } }
  }
}

resource "aws_efs_file_system" "this" {
  encrypted       = true
  kms_key_id      = var.kms_key_arn
  throughput_mode = var.throughput_mode

  dynamic "lifecycle_policy" {
    for_each = var.infrequent_access_days == 0 ? [] : [var.infrequent_access_days]

    content {
      transition_to_ia = lifecycle_policy.value == 1 ? "AFTER_1_DAY" : "AFTER_${lifecycle_policy.value}_DAYS"
    }
  }

  tags = merge({ Name = var.name }, var.tags)
}

resource "aws_efs_mount_target" "this" {
  for_each = { for subnet in var.subnets : subnet.name => subnet.id }

  file_system_id  = aws_efs_file_system.this.id
  subnet_id       = each.value
  security_groups = var.security_group_ids
}

resource "aws_efs_file_system_policy" "this" {
  file_system_id = aws_efs_file_system.this.id

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = concat([local.require_tls], [for statement in [local.allow_mount_targets] : statement if !var.require_iam])
  })
}

resource "aws_efs_backup_policy" "this" {
  file_system_id = aws_efs_file_system.this.id

  backup_policy {
    status = var.backups ? "ENABLED" : "DISABLED"
  }
}

resource "aws_efs_access_point" "this" {
  for_each = var.access_points

  file_system_id = aws_efs_file_system.this.id

  posix_user {
    uid = each.value.uid
    gid = each.value.gid
  }

  root_directory {
    path = coalesce(each.value.path, "/${each.key}")

    creation_info {
      owner_uid   = each.value.uid
      owner_gid   = each.value.gid
      permissions = each.value.permissions
    }
  }

  tags = merge(var.tags, { Name = "${var.name}-${each.key}" })
}
