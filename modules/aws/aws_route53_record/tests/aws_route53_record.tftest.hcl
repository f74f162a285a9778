mock_provider "aws" {}

variables {
  name    = "www"
  zone_id = "Z0EXAMPLE"
}

run "splits_long_text" {
  command = plan

  variables {
    type    = "TXT"
    records = [format("%0300d", 0), "short"]
  }

  assert {
    condition     = aws_route53_record.this.records == toset([format("%0255d\"\"%045d", 0, 0), "short"])
    error_message = "Only a value of over 255 characters may be split."
  }
}

run "a_weighted_alias" {
  command = plan

  variables {
    alias   = { name = "web.elb.amazonaws.com", zone_id = "Z0BALANCER" }
    routing = { set_identifier = "blue", weight = 0 }
  }

  assert {
    condition     = aws_route53_record.this.ttl == null && aws_route53_record.this.weighted_routing_policy[0].weight == 0
    error_message = "An alias must have no TTL, and a weight of 0 must count."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    name    = "@"
    routing = { set_identifier = "blue" }
  }

  expect_failures = [var.name, var.records, var.routing]
}
