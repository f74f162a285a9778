locals {
  major_version = split(".", var.engine_version)[0]
  family        = "${var.engine}${local.major_version == "6" ? "6.x" : local.major_version}"
  is_sharded    = var.shards != null
}

resource "aws_elasticache_replication_group" "this" {
  replication_group_id = var.name
  description          = coalesce(var.description, var.name)
  engine               = var.engine
  engine_version       = var.engine_version
  node_type            = var.node_type
  parameter_group_name = aws_elasticache_parameter_group.this.name

  num_cache_clusters         = local.is_sharded ? null : var.replicas + 1
  num_node_groups            = var.shards
  replicas_per_node_group    = local.is_sharded ? var.replicas : null
  automatic_failover_enabled = local.is_sharded || var.replicas > 0
  multi_az_enabled           = var.replicas > 0

  subnet_group_name  = aws_elasticache_subnet_group.this.name
  security_group_ids = var.security_group_ids

  at_rest_encryption_enabled = true
  kms_key_id                 = var.kms_key_arn
  transit_encryption_enabled = true
  auth_token                 = var.auth_token
  auth_token_update_strategy = var.auth_token == null ? null : var.auth_token_update_strategy
  user_group_ids             = var.user_group_id == null ? null : [var.user_group_id]

  snapshot_retention_limit = var.backup_retention_days
  maintenance_window       = var.maintenance_window
  apply_immediately        = var.apply_immediately
  # Once AWS had upgraded the engine, the older version in the entry would replace the cache.
  auto_minor_version_upgrade = false

  tags = var.tags
}

resource "aws_elasticache_subnet_group" "this" {
  name       = coalesce(var.subnet_group_name, var.name)
  subnet_ids = var.subnet_ids

  tags = var.tags
}

# The family is in the name so that a major upgrade can make the new group while the old one is in use.
resource "aws_elasticache_parameter_group" "this" {
  name   = "${var.name}-${replace(local.family, ".", "-")}"
  family = local.family

  dynamic "parameter" {
    for_each = merge(local.is_sharded ? { cluster-enabled = "yes" } : {}, var.parameters)

    content {
      name  = parameter.key
      value = parameter.value
    }
  }

  tags = var.tags

  lifecycle {
    create_before_destroy = true
  }
}
