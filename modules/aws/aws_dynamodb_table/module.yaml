description: A DynamoDB table that is billed by request, protected from deletion, and can be restored to any second.
category: database
stateful: true
references:
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
