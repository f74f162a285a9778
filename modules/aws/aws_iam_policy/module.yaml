description: A managed IAM policy that several roles or groups share, or that serves as a permissions boundary.
category: identity
references:
  role_names: {module: aws_iam_role, output: name, input: roles}
imports:
  aws_iam_role_policy_attachment.this: ${self.role}/${main.arn}
  aws_iam_group_policy_attachment.this: ${self.group}/${main.arn}
