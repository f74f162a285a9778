description: A private, encrypted, versioned bucket that refuses requests without TLS.
category: storage
stateful: true
references:
  bucket_name: {module: aws_s3_bucket, output: id, input: bucket_id}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_s3_bucket_ownership_controls.this: ${main.id}
  aws_s3_bucket_public_access_block.this: ${main.id}
  aws_s3_bucket_versioning.this: ${main.id}
  aws_s3_bucket_server_side_encryption_configuration.this: ${main.id}
  aws_s3_bucket_policy.this: ${main.id}
  aws_s3_bucket_lifecycle_configuration.this: ${main.id}
  aws_s3_bucket_cors_configuration.this: ${main.id}
  aws_s3_bucket_logging.this: ${main.id}
  aws_s3_bucket_object_lock_configuration.this: ${main.id}
