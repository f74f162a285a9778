description: >-
  A group of identical EC2 machines with encrypted disks and no public addresses. A change to their template replaces them
  a few at a time.
category: compute
references:
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
  instance_profile_name: {module: aws_iam_role, output: instance_profile_name, input: iam_instance_profile}
  lb_names: {module: aws_lb, output: instance_target_group_arn, input: target_group_arns}
imports:
  aws_launch_template.this: manual
  aws_autoscaling_policy.cpu: ${main.name}/cpu
