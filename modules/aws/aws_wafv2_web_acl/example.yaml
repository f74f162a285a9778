aws_wafv2_web_acl:
  edge: {scope: CLOUDFRONT, rate_limit: 2000}
