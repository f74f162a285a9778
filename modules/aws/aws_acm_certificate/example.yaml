aws_acm_certificate:
  shop: {domain_name: shop.example.com, zone_name: example}
