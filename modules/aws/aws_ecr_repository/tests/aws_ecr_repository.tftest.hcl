mock_provider "aws" {}

variables {
  name = "shop/web"
}

run "keeps_every_image_private" {
  command = plan

  assert {
    condition     = aws_ecr_repository.this.image_tag_mutability == "IMMUTABLE" && length(aws_ecr_lifecycle_policy.this) + length(aws_ecr_repository_policy.this) == 0
    error_message = "Tags must be fixed, and nothing deleted or shared unasked."
  }
}

run "expires_images" {
  command = plan

  variables {
    keep_images          = 50
    expire_untagged_days = 7
  }

  assert {
    condition     = [for rule in jsondecode(aws_ecr_lifecycle_policy.this[0].policy).rules : rule.selection.countNumber] == [7, 50]
    error_message = "The rule for any image must come last, and counts must be numbers."
  }

  assert {
    condition     = aws_ecr_lifecycle_policy.this[0].repository == aws_ecr_repository.this.id
    error_message = "A policy must be replaced with its repository."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    kms_key_arn = "arn:aws:kms:eu-west-1:123456789012:alias/data"
    name        = "Shop"
    keep_images = 0
    reader_arns = ["*"]
  }

  expect_failures = [var.kms_key_arn, var.name, var.keep_images, var.reader_arns]
}
