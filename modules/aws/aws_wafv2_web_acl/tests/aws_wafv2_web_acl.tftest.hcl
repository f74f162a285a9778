mock_provider "aws" {
  mock_resource "aws_wafv2_ip_set" {
    defaults = { arn = "arn:aws:wafv2:us-east-1:123456789012:global/ipset/blocked/1" }
  }
}

variables {
  name = "edge"
}

run "blocks_in_order" {
  command = plan

  variables {
    scope               = "CLOUDFRONT"
    rate_limit          = 100
    blocked_cidr_blocks = ["192.0.2.0/24", "2001:db8::/32"]
    blocked_countries   = ["AQ"]
  }

  assert {
    condition     = toset([for rule in aws_wafv2_web_acl.this.rule : rule.priority]) == toset([0, 1, 2, 3, 10, 11, 12])
    error_message = "Each rule must have a priority of its own, with the default groups last."
  }

  assert {
    condition     = aws_wafv2_web_acl.this.region == "us-east-1" && aws_wafv2_ip_set.blocked["IPV6"].region == "us-east-1"
    error_message = "CloudFront's firewall must be in us-east-1."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    scope               = "GLOBAL"
    rate_limit          = 1
    blocked_cidr_blocks = ["192.0.2.1"]
  }

  expect_failures = [var.scope, var.rate_limit, var.blocked_cidr_blocks]
}
