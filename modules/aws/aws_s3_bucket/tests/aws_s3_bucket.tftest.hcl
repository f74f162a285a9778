mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws-cn" }
  }
}

variables {
  name = "acme-artifacts"
}

run "defaults_are_safe" {
  command = plan

  assert {
    condition = alltrue([
      aws_s3_bucket_public_access_block.this.block_public_acls,
      aws_s3_bucket_public_access_block.this.ignore_public_acls,
      aws_s3_bucket_public_access_block.this.block_public_policy,
      aws_s3_bucket_public_access_block.this.restrict_public_buckets,
      one(aws_s3_bucket_ownership_controls.this.rule).object_ownership == "BucketOwnerEnforced",
    ])
    error_message = "A bucket must be private, with ACLs off."
  }

  assert {
    condition     = one(aws_s3_bucket_versioning.this.versioning_configuration).status == "Enabled" && !aws_s3_bucket.this.force_destroy
    error_message = "A bucket must keep its objects."
  }

  assert {
    condition     = one(aws_s3_bucket_server_side_encryption_configuration.this.rule).apply_server_side_encryption_by_default[0].sse_algorithm == "AES256"
    error_message = "A bucket must be encrypted."
  }

  assert {
    condition = jsondecode(aws_s3_bucket_policy.this.policy).Statement == [{
      Sid       = "DenyRequestsWithoutTLS"
      Effect    = "Deny"
      Principal = { AWS = "*" }
      Action    = "s3:*"
      Resource  = ["arn:aws-cn:s3:::acme-artifacts", "arn:aws-cn:s3:::acme-artifacts/*"]
      Condition = { Bool = { "aws:SecureTransport" = "false" } }
    }]
    error_message = "The policy must refuse requests without TLS, in any partition, and be known in the first plan."
  }
}

run "every_option" {
  command = plan

  variables {
    kms_key_arn = "arn:aws:kms:eu-west-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab"
    policy      = <<-JSON
      {"Statement": [{"Sid": "Read", "Action": ["s3:GetObject"]}, {"Sid": "List", "Action": "s3:ListBucket"}]}
    JSON
    cors_rules  = { site = { allowed_origins = ["https://acme.example"] } }
    logging     = { bucket_id = "acme-logs" }
    object_lock = { days = 30 }
    tags        = { owner = "build" }
    lifecycle_rules = {
      archive = { transitions = { GLACIER = 90 }, noncurrent_expiration_days = 30, noncurrent_versions_to_keep = 3 }
      scratch = { prefix = "scratch/", expiration_days = 7 }
    }
  }

  assert {
    condition     = one(aws_s3_bucket_server_side_encryption_configuration.this.rule).apply_server_side_encryption_by_default[0].sse_algorithm == "aws:kms"
    error_message = "A key must turn on KMS encryption."
  }

  assert {
    condition     = jsondecode(aws_s3_bucket_policy.this.policy).Statement[*].Sid == ["DenyRequestsWithoutTLS", "Read", "List"]
    error_message = "A given policy must add to the TLS statement."
  }

  assert {
    condition     = { for rule in aws_s3_bucket_lifecycle_configuration.this[0].rule : rule.id => length(rule.expiration) } == { archive = 0, scratch = 1 }
    error_message = "Only a rule with `expiration_days` may expire current objects."
  }

  assert {
    condition     = aws_s3_bucket_lifecycle_configuration.this[0].rule[1].filter[0].prefix == "scratch/"
    error_message = "A rule must be limited to its prefix."
  }

  assert {
    condition     = one(aws_s3_bucket_cors_configuration.this[0].cors_rule).allowed_methods == toset(["GET", "HEAD"])
    error_message = "A cross-origin rule must be read-only unless it lists methods."
  }

  assert {
    condition     = aws_s3_bucket_logging.this[0].target_prefix == "acme-artifacts/"
    error_message = "Access logs must go under the bucket's name."
  }

  assert {
    condition     = aws_s3_bucket_object_lock_configuration.this[0].rule[0].default_retention[0].mode == "GOVERNANCE"
    error_message = "The default lock must be the one that can be lifted."
  }

  assert {
    condition     = aws_s3_bucket.this.tags == tomap({ owner = "build" })
    error_message = "The bucket must carry the tags."
  }
}

run "public_and_unversioned_on_request" {
  command = plan

  variables {
    allow_public_policy = true
    allow_cloudfront    = true
    versioning          = false
    policy              = <<-JSON
      {"Statement": {"Sid": "Public", "Principal": "*"}}
    JSON
  }

  assert {
    condition     = !aws_s3_bucket_public_access_block.this.block_public_policy && aws_s3_bucket_public_access_block.this.block_public_acls
    error_message = "Allowing a public policy must not allow public ACLs."
  }

  assert {
    condition     = jsondecode(aws_s3_bucket_policy.this.policy).Statement[*].Sid == ["DenyRequestsWithoutTLS", "CloudFrontReads", "Public"]
    error_message = "A lone statement must be accepted like a list."
  }

  assert {
    condition     = one(aws_s3_bucket_versioning.this.versioning_configuration).status == "Suspended"
    error_message = "Turning versioning off must suspend it."
  }
}

run "plans_with_unknown_and_sensitive_values" {
  command = plan

  module {
    source = "./tests/opaque"
  }

  assert {
    condition     = length(module.bucket) == 2
    error_message = "Both buckets must be planned."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    name            = "Acme_Artifacts"
    kms_key_arn     = "alias/artifacts"
    policy          = "{}"
    lifecycle_rules = { archive = { transitions = { TAPE = 90 } } }
    cors_rules      = { site = { allowed_origins = ["*"], allowed_methods = ["PATCH"] } }
    object_lock     = { days = 30, mode = "LEGAL" }
  }

  expect_failures = [var.name, var.kms_key_arn, var.policy, var.lifecycle_rules, var.cors_rules, var.object_lock]
}

run "rejects_a_lock_without_versions_and_expiry_at_once" {
  command = plan

  variables {
    versioning      = false
    object_lock     = { days = 30 }
    lifecycle_rules = { all = { expiration_days = 0 } }
  }

  expect_failures = [var.object_lock, var.lifecycle_rules]
}
