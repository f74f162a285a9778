locals {
  # Without a `Version`, IAM reads variables such as aws:username as plain text.
  policy = jsonencode(merge({ Version = "2012-10-17" }, jsondecode(var.policy)))
}

resource "aws_iam_policy" "this" {
  name        = var.name
  path        = var.path
  description = var.description
  policy      = local.policy

  tags = var.tags
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each = var.roles

  role       = each.value
  policy_arn = aws_iam_policy.this.arn
}

resource "aws_iam_group_policy_attachment" "this" {
  for_each = var.groups

  group      = each.value
  policy_arn = aws_iam_policy.this.arn
}
