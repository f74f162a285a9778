description: >-
  A public TLS certificate, validated through records in Route 53, which AWS then renews. The apply waits until it is
  issued, so the zone must be delegated first.
category: security
references:
  zone_name: {module: aws_route53_zone, output: id, input: zone_id}
  other_zone_names: {module: aws_route53_zone, output: id, input: other_zone_ids}
imports:
  aws_route53_record.validation: ${self.zone_id}_${self.name}_CNAME
  # It only waits, and is nothing in the cloud.
  aws_acm_certificate_validation.this: create
