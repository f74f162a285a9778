aws_route53_record:
  shop: {zone_name: example, alias_name: aws_lb.web}
  mail-policy:
    name: example.com
    zone_name: example
    type: TXT
    records: [v=spf1 -all]
