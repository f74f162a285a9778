description: >-
  A CloudFront distribution in front of private buckets and HTTPS servers. It redirects HTTP to HTTPS, and by default
  caches only what comes from buckets.
category: network
references:
  certificate_name: {module: aws_acm_certificate, output: arn, input: certificate_arn}
  web_acl_name: {module: aws_wafv2_web_acl, output: arn, input: web_acl_arn}
  bucket_name: {module: aws_s3_bucket, output: regional_domain_name, input: bucket_domain_name}
imports:
  aws_cloudfront_origin_access_control.this: manual
