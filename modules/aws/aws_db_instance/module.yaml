description: A private, encrypted PostgreSQL, MySQL or MariaDB database on RDS, with backups and a password that AWS manages.
category: database
stateful: true
references:
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_db_subnet_group.this: ${self.name}
  aws_db_parameter_group.this: ${self.name}
  aws_cloudwatch_log_group.this: ${self.name}
