description: A KMS key that rotates yearly, with an alias of the same name.
category: security
stateful: true
imports:
  aws_kms_alias.this: ${self.name}
