mock_provider "aws" {}

variables {
  name               = "orders"
  engine             = "postgres"
  engine_version     = "17"
  subnet_ids         = ["subnet-0a", "subnet-0b"]
  security_group_ids = ["sg-0a"]
}

run "defaults_are_safe" {
  command = plan

  assert {
    condition     = aws_db_instance.this.storage_encrypted && !aws_db_instance.this.publicly_accessible && aws_db_instance.this.manage_master_user_password
    error_message = "A database must be private and encrypted, with a password that AWS manages."
  }

  assert {
    condition     = aws_db_instance.this.deletion_protection && aws_db_instance.this.final_snapshot_identifier == "orders-final"
    error_message = "A database must be hard to lose."
  }

  assert {
    condition     = aws_db_parameter_group.this.family == "postgres17" && one(aws_db_parameter_group.this.parameter).name == "rds.force_ssl"
    error_message = "A database must require TLS."
  }
}

run "a_pinned_mysql_with_its_own_password" {
  command = plan

  variables {
    engine           = "mysql"
    engine_version   = "8.4.5"
    password         = "correct-horse"
    password_version = 1
  }

  assert {
    condition     = aws_db_parameter_group.this.name == "orders-mysql8-4" && !aws_db_instance.this.auto_minor_version_upgrade
    error_message = "A full version must keep its family, and turn upgrades off."
  }

  assert {
    condition     = aws_db_instance.this.password_wo_version == 1 && aws_db_instance.this.manage_master_user_password != true
    error_message = "A given password must take the place of the managed one."
  }
}

run "rejects_what_rds_would" {
  command = plan

  variables {
    subnet_ids       = ["subnet-0a"]
    username         = "admin"
    iops             = 3000
    password_version = 1
  }

  expect_failures = [var.subnet_ids, var.username, var.iops, var.password_version]
}
