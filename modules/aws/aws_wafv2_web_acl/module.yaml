description: >-
  A web application firewall for a load balancer or a CloudFront distribution. By default it blocks what AWS's rules for
  common attacks, known bad inputs and bad addresses match.
category: security
imports:
  aws_wafv2_ip_set.blocked: manual
  aws_cloudwatch_log_group.this: ${self.name}@${main.region}
  aws_wafv2_web_acl_logging_configuration.this: ${main.arn}@${main.region}
