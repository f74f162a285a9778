mock_provider "aws" {}

variables {
  name               = "shared"
  subnets            = [{ name = "app", id = "subnet-0a" }]
  security_group_ids = ["sg-0a"]
}

run "defaults_are_safe" {
  assert {
    condition     = aws_efs_file_system.this.encrypted && one(aws_efs_backup_policy.this.backup_policy).status == "ENABLED"
    error_message = "Files must be encrypted and backed up."
  }

  assert {
    condition     = jsondecode(aws_efs_file_system_policy.this.policy).Statement[*].Effect == ["Deny", "Allow"] && keys(aws_efs_mount_target.this) == ["app"]
    error_message = "Clients of the mount targets must be admitted, with TLS only."
  }
}

run "iam_and_access_points" {
  command = plan

  variables {
    require_iam   = true
    access_points = { uploads = {} }
  }

  assert {
    condition     = jsondecode(aws_efs_file_system_policy.this.policy).Statement[*].Effect == ["Deny"]
    error_message = "With `require_iam`, the policy must admit nobody."
  }

  assert {
    condition     = one(aws_efs_access_point.this["uploads"].root_directory).path == "/uploads"
    error_message = "An access point must have a folder of its own."
  }
}

run "rejects_what_efs_would" {
  command = plan

  variables {
    subnets                = []
    infrequent_access_days = 45
  }

  expect_failures = [var.subnets, var.infrequent_access_days]
}
