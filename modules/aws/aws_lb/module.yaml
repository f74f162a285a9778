description: >-
  An Application Load Balancer with its listeners, rules and target groups. It is internal unless you say otherwise.
category: network
references:
  vpc_name: {module: aws_vpc, output: id, input: vpc_id}
  subnet_names: {module: aws_subnet, output: id, input: subnet_ids}
  security_group_names: {module: aws_security_group, output: id, input: security_group_ids}
  certificate_name: {module: aws_acm_certificate, output: arn, input: certificate_arn}
  web_acl_name: {module: aws_wafv2_web_acl, output: arn, input: web_acl_arn}
  bucket_name: {module: aws_s3_bucket, output: id, input: bucket_id}
imports:
  aws_lb_target_group.this: manual
  aws_lb_listener.this: manual
  aws_lb_listener_rule.this: manual
  aws_wafv2_web_acl_association.this: ${self.web_acl_arn},${main.arn}
