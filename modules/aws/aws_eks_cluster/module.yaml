description: >-
  A Kubernetes control plane with its role and logs. Its API is private, its secrets are encrypted with your key, and only
  those in `access` may use it. Add nodes with `aws_eks_node_group`.
category: containers
stateful: true
planned_only: moto has no access entries and no add-ons.
references:
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  kms_key_name: {module: aws_kms_key, output: arn, input: kms_key_arn}
  access.role_name: {module: aws_iam_role, output: arn, input: principal_arn}
  pod_identities.role_name: {module: aws_iam_role, output: arn, input: role_arn}
imports:
  aws_iam_role.this: ${self.name}
  aws_iam_role_policy_attachment.this: ${self.role}/${self.policy_arn}
  aws_cloudwatch_log_group.this: ${self.name}
  aws_eks_access_entry.this: ${main.name}:${self.principal_arn}
  aws_eks_access_policy_association.this: ${main.name}#${self.principal_arn}#${self.policy_arn}
  aws_eks_addon.this: ${main.name}:${self.addon_name}
  aws_eks_pod_identity_association.this: manual
