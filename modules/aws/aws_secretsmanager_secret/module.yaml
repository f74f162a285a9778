description: A secret in Secrets Manager, whose value is given, generated or set elsewhere, and is never stored in the state.
category: security
stateful: true
references:
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
  reader_names: {module: aws_iam_role, output: arn, input: reader_arns}
imports:
  aws_secretsmanager_secret_version.this: manual
  aws_secretsmanager_secret_policy.this: ${main.arn}
