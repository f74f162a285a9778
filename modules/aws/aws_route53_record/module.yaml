description: >-
  A DNS record: either values, or an alias of a load balancer or a CloudFront distribution.
category: network
references:
  zone_name: {module: aws_route53_zone, output: id, input: zone_id}
  alias_name: {module: [aws_lb, aws_cloudfront_distribution], output: alias, input: alias}
