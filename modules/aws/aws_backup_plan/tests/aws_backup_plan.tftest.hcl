mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock" }
  }
}

variables {
  name          = "standard"
  resource_tags = { backup = "standard" }
}

run "keeps_a_daily_backup" {
  command = plan

  assert {
    condition     = one(one(aws_backup_plan.this.rule).lifecycle).delete_after == 35 && one(aws_backup_selection.this.selection_tag).key == "backup"
    error_message = "Tagged resources must be backed up, and kept for five weeks."
  }
}

run "rejects_no_resources_and_a_short_stay_in_cold_storage" {
  command = plan

  variables {
    resource_tags = {}
    rules         = { daily = { cold_storage_days = 30 } }
  }

  expect_failures = [var.resource_tags, var.rules]
}
