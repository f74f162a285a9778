mock_provider "aws" {
  mock_resource "aws_route53_zone" {
    defaults = { name_servers = ["ns-1.awsdns-01.org"] }
  }
}

variables {
  name = "shop.example.com"
}

run "is_public_and_delegated" {
  command = plan

  variables {
    parent = { zone_id = "Z0PARENT" }
  }

  assert {
    condition     = length(aws_route53_zone.this.vpc) == 0 && !aws_route53_zone.this.force_destroy
    error_message = "A zone with no VPC must be public, and keep its records."
  }

  assert {
    condition     = aws_route53_record.delegation[0].zone_id == "Z0PARENT" && aws_route53_record.delegation[0].name == "shop.example.com"
    error_message = "The parent must get the delegation."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    name    = "Example.com."
    vpc_ids = ["vpc-1"]
    parent  = { zone_id = "Z0PARENT" }
  }

  expect_failures = [var.name, var.parent]
}
