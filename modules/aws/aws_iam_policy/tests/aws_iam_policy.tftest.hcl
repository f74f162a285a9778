mock_provider "aws" {
  mock_resource "aws_iam_policy" {
    defaults = { arn = "arn:aws:iam::123456789012:policy/read-artifacts" }
  }
}

variables {
  name   = "read-artifacts"
  policy = "{\"Statement\": {\"Effect\": \"Allow\", \"Action\": \"s3:GetObject\", \"Resource\": \"*\"}}"
}

run "gets_a_version_and_its_roles" {
  command = plan

  variables {
    roles = ["app"]
  }

  assert {
    condition     = jsondecode(aws_iam_policy.this.policy).Version == "2012-10-17" && keys(aws_iam_role_policy_attachment.this) == ["app"]
    error_message = "A policy must have the present version, and be attached by name."
  }
}

run "rejects_a_principal" {
  command = plan

  variables {
    policy = "{\"Statement\": [{\"Principal\": \"*\"}]}"
  }

  expect_failures = [var.policy]
}
