mock_provider "aws" {}

variables {
  name               = "reports"
  engine             = "aurora-postgresql"
  engine_version     = "17"
  subnet_ids         = ["subnet-0a", "subnet-0b"]
  security_group_ids = ["sg-0a"]
}

run "defaults_are_safe" {
  command = plan

  assert {
    condition     = aws_rds_cluster.this.storage_encrypted && aws_rds_cluster.this.deletion_protection && aws_rds_cluster.this.manage_master_user_password
    error_message = "A cluster must be encrypted and protected, with a password that AWS manages."
  }

  assert {
    condition     = !aws_rds_cluster_instance.this["a"].publicly_accessible && one(aws_rds_cluster.this.serverlessv2_scaling_configuration).max_capacity == 4
    error_message = "The one instance must be private and serverless."
  }
}

run "provisioned_mysql" {
  command = plan

  variables {
    engine         = "aurora-mysql"
    engine_version = "8.0.mysql_aurora.3.10.0"
    instance_class = "db.r7g.large"
    instances      = { a = {}, big = { instance_class = "db.r7g.xlarge" } }
  }

  assert {
    condition     = aws_rds_cluster_parameter_group.this.family == "aurora-mysql8.0" && one(aws_rds_cluster_parameter_group.this.parameter).name == "require_secure_transport"
    error_message = "MySQL must have its own family, and require TLS."
  }

  assert {
    condition     = aws_rds_cluster_instance.this["big"].instance_class == "db.r7g.xlarge" && length(aws_rds_cluster.this.serverlessv2_scaling_configuration) == 0
    error_message = "An instance must be able to have its own class."
  }
}

run "rejects_what_rds_would" {
  command = plan

  variables {
    instances  = {}
    serverless = { min_capacity = 8 }
  }

  expect_failures = [var.instances, var.serverless]
}
