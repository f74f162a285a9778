description: An encrypted NFS file system with daily backups, which clients in its subnets mount over TLS.
category: storage
stateful: true
references:
  subnet_names: {module: aws_subnet, output: reference, input: subnets}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_efs_mount_target.this: manual
  aws_efs_access_point.this: manual
  aws_efs_backup_policy.this: ${main.id}
  aws_efs_file_system_policy.this: ${main.id}
