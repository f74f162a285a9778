aws_acm_certificate:
  www: {domain_name: www.example.com, zone_name: example, region: us-east-1}
aws_cloudfront_distribution:
  www:
    domains: {names: [www.example.com], certificate_name: www}
    web_acl_name: edge
    server_origins:
      shop: {domain_name: origin.example.com}
    default_behavior: {origin: shop}
    behaviors:
      - {path: /assets/*, origin: shop, cache: true}
