locals {
  # A domain and its wildcard are validated by the same record.
  validated_domains = toset([for domain in setunion([var.domain_name], var.subject_alternative_names) : trimprefix(domain, "*.")])

  proofs = {
    for domain in local.validated_domains : domain => [
      for option in aws_acm_certificate.this.domain_validation_options : option if trimprefix(option.domain_name, "*.") == domain
    ]
  }
}

resource "aws_acm_certificate" "this" {
  region                    = var.region
  domain_name               = var.domain_name
  subject_alternative_names = setunion([var.domain_name], var.subject_alternative_names)
  key_algorithm             = var.key_algorithm
  validation_method         = "DNS"

  tags = merge({ Name = var.name }, var.tags)

  # AWS refuses to delete a certificate that a listener still uses.
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_route53_record" "validation" {
  for_each = var.create_records ? local.validated_domains : []

  zone_id = lookup(var.other_zone_ids, each.key, var.zone_id)
  name    = local.proofs[each.key][0].resource_record_name
  type    = "CNAME"
  ttl     = 300
  records = [local.proofs[each.key][0].resource_record_value]

  # An earlier certificate of this account may have left the same record, with the same value.
  allow_overwrite = true
}

resource "aws_acm_certificate_validation" "this" {
  region          = var.region
  certificate_arn = aws_acm_certificate.this.arn

  depends_on = [aws_route53_record.validation]
}
