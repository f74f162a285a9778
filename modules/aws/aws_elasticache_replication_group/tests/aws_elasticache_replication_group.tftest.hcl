mock_provider "aws" {}

variables {
  name               = "sessions"
  engine_version     = "8.1"
  subnet_ids         = ["subnet-0a", "subnet-0b"]
  security_group_ids = ["sg-0a"]
}

run "defaults_are_safe" {
  command = plan

  assert {
    condition     = tobool(aws_elasticache_replication_group.this.at_rest_encryption_enabled) && aws_elasticache_replication_group.this.transit_encryption_enabled
    error_message = "A cache must be encrypted."
  }

  assert {
    condition     = aws_elasticache_replication_group.this.num_cache_clusters == 2 && aws_elasticache_replication_group.this.multi_az_enabled
    error_message = "A replica must wait in another zone."
  }
}

run "shards" {
  command = plan

  variables {
    engine         = "redis"
    engine_version = "6.2"
    shards         = 3
    replicas       = 0
  }

  assert {
    condition     = aws_elasticache_parameter_group.this.family == "redis6.x" && one(aws_elasticache_parameter_group.this.parameter).name == "cluster-enabled"
    error_message = "Shards need cluster mode in the parameter group."
  }

  assert {
    condition     = aws_elasticache_replication_group.this.automatic_failover_enabled && !aws_elasticache_replication_group.this.multi_az_enabled
    error_message = "Cluster mode needs failover even with no replica."
  }
}

run "rejects_what_elasticache_would" {
  command = plan

  variables {
    engine     = "redis"
    subnet_ids = ["subnet-0a"]
  }

  expect_failures = [var.engine_version, var.subnet_ids]
}
