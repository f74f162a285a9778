description: A private Valkey or Redis cache that is encrypted at rest and in transit, with a replica that takes over.
category: database
stateful: true
planned_only: moto has no parameter groups for ElastiCache.
references:
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_elasticache_subnet_group.this: ${self.name}
  aws_elasticache_parameter_group.this: ${self.name}
