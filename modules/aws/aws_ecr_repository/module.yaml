description: A private, encrypted repository of container images. It scans each image, and its tags cannot be moved.
category: containers
stateful: true
references:
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_ecr_lifecycle_policy.this: ${main.name}
  aws_ecr_repository_policy.this: ${main.name}
