description: A private, encrypted Aurora cluster, serverless unless you choose a class, with a password that AWS manages.
category: database
stateful: true
references:
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_rds_cluster_instance.this: ${self.identifier}
  aws_db_subnet_group.this: ${self.name}
  aws_rds_cluster_parameter_group.this: ${self.name}
  aws_cloudwatch_log_group.this: ${self.name}
