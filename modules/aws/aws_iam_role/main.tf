data "aws_partition" "current" {}

locals {
  service_trust = [
    for service in var.trusted_services : {
      Effect    = "Allow"
      Principal = { Service = service }
      # EKS Pod Identity always tags its sessions.
      Action = service == "pods.eks.amazonaws.com" ? ["sts:AssumeRole", "sts:TagSession"] : ["sts:AssumeRole"]
    }
  ]

  role_trust = [
    for arn in var.trusted_role_arns : merge(
      { Effect = "Allow", Principal = { AWS = arn }, Action = "sts:AssumeRole" },
      [for id in var.external_id[*] : { Condition = { StringEquals = { "sts:ExternalId" = id } } }]...
    )
  ]

  oidc_issuers = [for trust in var.trusted_oidc : regex(":oidc-provider/(.+)$", trust.provider_arn)[0]]

  oidc_trust = [
    for at, trust in var.trusted_oidc : {
      Effect    = "Allow"
      Principal = { Federated = trust.provider_arn }
      Action    = "sts:AssumeRoleWithWebIdentity"
      Condition = {
        for test, claims in {
          StringEquals  = { aud = trust.audiences }
          StringLike    = merge(trust.claims, { sub = trust.subjects })
          StringNotLike = trust.refused_claims
        } : test => { for claim, values in claims : "${local.oidc_issuers[at]}:${claim}" => values } if length(claims) > 0
      }
    }
  ]
}

resource "aws_iam_role" "this" {
  name                 = var.name
  path                 = var.path
  description          = var.description
  max_session_duration = var.max_session_duration
  permissions_boundary = var.permissions_boundary

  assume_role_policy = var.assume_role_policy != null ? var.assume_role_policy : jsonencode({
    Version   = "2012-10-17"
    Statement = concat(local.service_trust, local.role_trust, local.oidc_trust)
  })

  tags = var.tags
}

resource "aws_iam_role_policy_attachment" "aws" {
  for_each = var.aws_managed_policies

  role       = aws_iam_role.this.name
  policy_arn = "arn:${data.aws_partition.current.partition}:iam::aws:policy/${each.key}"
}

resource "aws_iam_role_policy_attachment" "customer" {
  for_each = var.policy_arns

  role       = aws_iam_role.this.name
  policy_arn = each.value
}

resource "aws_iam_role_policy" "this" {
  for_each = var.inline_policies

  name   = each.key
  role   = aws_iam_role.this.name
  policy = each.value
}

resource "aws_iam_instance_profile" "this" {
  count = var.instance_profile ? 1 : 0

  name = var.name
  path = var.path
  role = aws_iam_role.this.name

  tags = var.tags
}
