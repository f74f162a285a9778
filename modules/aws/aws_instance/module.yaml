description: One EC2 machine with encrypted disks and no public address. Its metadata service needs a token.
category: compute
stateful: true
references:
  subnet_name: {module: aws_subnet, output: id, input: subnet_id}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
  instance_profile_name: {module: aws_iam_role, output: instance_profile_name, input: iam_instance_profile}
imports:
  aws_ebs_volume.this: manual
  aws_volume_attachment.this: manual
  aws_eip.this: manual
