resource.aws_acm_certificate:
  main:
    domain_name: !var domain
    validation_method: DNS
    lifecycle: {create_before_destroy: true}

resource.aws_route53_record:
  validation:
    zone_id: !ref dns:resource.aws_route53_zone.main.zone_id
    name: !ref resource.aws_acm_certificate.main.domain_validation_options[0].resource_record_name
    type: CNAME
    ttl: 300
    records:
      - !ref resource.aws_acm_certificate.main.domain_validation_options[0].resource_record_value

resource.aws_acm_certificate_validation:
  main:
    certificate_arn: !ref resource.aws_acm_certificate.main.arn
    validation_record_fqdns: [!ref resource.aws_route53_record.validation.fqdn]
