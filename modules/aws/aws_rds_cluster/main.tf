locals {
  is_postgres   = var.engine == "aurora-postgresql"
  major_version = regex(local.is_postgres ? "^[0-9]+" : "^[0-9]+\\.[0-9]+", var.engine_version)
  family        = "${var.engine}${local.major_version}"
  logs          = toset(local.is_postgres ? ["postgresql"] : ["error", "slowquery"])
  classes       = { for name, instance in var.instances : name => coalesce(instance.instance_class, var.instance_class) }
}

resource "aws_rds_cluster" "this" {
  cluster_identifier              = var.name
  engine                          = var.engine
  engine_version                  = var.engine_version
  db_cluster_parameter_group_name = aws_rds_cluster_parameter_group.this.name

  storage_type      = var.io_optimized ? "aurora-iopt1" : null
  storage_encrypted = true
  kms_key_id        = var.kms_key_arn

  dynamic "serverlessv2_scaling_configuration" {
    for_each = contains(values(local.classes), "db.serverless") ? [var.serverless] : []

    content {
      min_capacity = serverlessv2_scaling_configuration.value.min_capacity
      max_capacity = serverlessv2_scaling_configuration.value.max_capacity
    }
  }

  db_subnet_group_name   = aws_db_subnet_group.this.name
  vpc_security_group_ids = var.security_group_ids

  # A snapshot brings its own names, and others would replace the cluster at every plan.
  snapshot_identifier = var.snapshot_identifier
  database_name       = var.snapshot_identifier == null ? var.db_name : null
  master_username     = var.snapshot_identifier == null ? var.username : null

  manage_master_user_password         = var.password_version == null ? true : null
  master_password_wo                  = var.password
  master_password_wo_version          = var.password_version
  iam_database_authentication_enabled = var.iam_authentication

  backup_retention_period   = var.backup_retention_days
  preferred_backup_window   = var.backup_window
  copy_tags_to_snapshot     = true
  delete_automated_backups  = false
  deletion_protection       = var.deletion_protection
  skip_final_snapshot       = !var.final_snapshot
  final_snapshot_identifier = var.final_snapshot ? "${var.name}-final" : null

  allow_major_version_upgrade  = var.allow_major_version_upgrade
  preferred_maintenance_window = var.maintenance_window
  apply_immediately            = var.apply_immediately

  enabled_cloudwatch_logs_exports = local.logs

  tags = var.tags

  depends_on = [aws_cloudwatch_log_group.this]
}

resource "aws_rds_cluster_instance" "this" {
  for_each = var.instances

  identifier          = "${var.name}-${each.key}"
  cluster_identifier  = aws_rds_cluster.this.id
  engine              = var.engine
  instance_class      = local.classes[each.key]
  promotion_tier      = each.value.promotion_tier
  publicly_accessible = false

  # Once AWS had upgraded a pinned version, every plan would ask for a downgrade.
  auto_minor_version_upgrade   = var.engine_version == local.major_version
  apply_immediately            = var.apply_immediately
  performance_insights_enabled = var.performance_insights

  tags = var.tags
}

resource "aws_db_subnet_group" "this" {
  name       = coalesce(var.subnet_group_name, var.name)
  subnet_ids = var.subnet_ids

  tags = var.tags
}

# The family is in the name so that a major upgrade can make the new group while the old one is in use.
resource "aws_rds_cluster_parameter_group" "this" {
  name   = "${var.name}-${replace(local.family, ".", "-")}"
  family = local.family

  dynamic "parameter" {
    for_each = merge(local.is_postgres ? { "rds.force_ssl" = "1" } : { require_secure_transport = "ON" }, var.parameters)

    content {
      name  = parameter.key
      value = parameter.value
      # RDS refuses `immediate` for a static parameter, and never reports it for one that has its default value.
      apply_method = "pending-reboot"
    }
  }

  tags = var.tags

  lifecycle {
    create_before_destroy = true
  }
}

# RDS would make these itself, and keep their logs for ever.
resource "aws_cloudwatch_log_group" "this" {
  for_each = local.logs

  name              = "/aws/rds/cluster/${var.name}/${each.key}"
  retention_in_days = var.log_retention_days

  tags = var.tags
}
