description: An IAM role with its trust in services, other roles and OIDC subjects, and its policies.
category: identity
references:
  provider_name: {module: aws_iam_openid_connect_provider, output: arn, input: provider_arn}
  trusted_role_names: {module: aws_iam_role, output: arn, input: trusted_role_arns}
imports:
  aws_iam_role_policy_attachment.aws: ${main.name}/${self.policy_arn}
  aws_iam_role_policy_attachment.customer: ${main.name}/${self.policy_arn}
  aws_iam_role_policy.this: ${main.name}:${self.name}
  aws_iam_instance_profile.this: ${self.name}
