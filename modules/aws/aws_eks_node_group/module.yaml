description: >-
  A group of Amazon Linux 2023 nodes that EKS manages, with its role. Disks are encrypted, and the nodes follow the
  cluster's version. Replacing a group stops its pods, so add its successor first.
category: containers
planned_only: Its cluster is only planned.
references:
  cluster_name: {module: aws_eks_cluster, output: reference, input: cluster}
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
imports:
  aws_iam_role.this: ${self.name}
  aws_iam_role_policy_attachment.this: ${self.role}/${self.policy_arn}
  aws_launch_template.this: manual
