description: A private network with DNS turned on and its default security group emptied.
category: network
references:
  bucket_name: {module: aws_s3_bucket, output: arn, input: bucket_arn}
  iam_role_name: {module: aws_iam_role, output: arn, input: iam_role_arn}
imports:
  aws_vpc_ipv4_cidr_block_association.this: manual
  aws_default_security_group.this: ${main.default_security_group_id}
  # Other VPCs may share the options that this one has now, so it gets a set of its own.
  aws_vpc_dhcp_options.this: create
  aws_vpc_dhcp_options_association.this: ${main.id}
  aws_flow_log.this: manual
