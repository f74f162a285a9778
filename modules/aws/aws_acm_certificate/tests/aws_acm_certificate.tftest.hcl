mock_provider "aws" {
  mock_resource "aws_acm_certificate" {
    defaults = {
      arn = "arn:aws:acm:eu-west-1:123456789012:certificate/1"
      domain_validation_options = [
        { domain_name = "example.com", resource_record_name = "_a.example.com", resource_record_type = "CNAME", resource_record_value = "_a.acm-validations.aws" },
        { domain_name = "*.example.com", resource_record_name = "_a.example.com", resource_record_type = "CNAME", resource_record_value = "_a.acm-validations.aws" },
        { domain_name = "example.org", resource_record_name = "_b.example.org", resource_record_type = "CNAME", resource_record_value = "_b.acm-validations.aws" },
      ]
    }
  }
}

variables {
  name        = "shop"
  domain_name = "example.com"
  zone_id     = "Z0COM"
}

run "a_domain_and_its_wildcard_share_a_record" {
  command = plan

  variables {
    subject_alternative_names = ["*.example.com", "example.org"]
    other_zone_ids            = { "example.org" = "Z0ORG" }
  }

  assert {
    condition = { for domain, record in aws_route53_record.validation : domain => [record.zone_id, record.name] } == {
      "example.com" = ["Z0COM", "_a.example.com"]
      "example.org" = ["Z0ORG", "_b.example.org"]
    }
    error_message = "Each domain must have one record, in its own zone."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    subject_alternative_names = ["Example.org."]
    key_algorithm             = "RSA_1024"
  }

  expect_failures = [var.subject_alternative_names, var.key_algorithm]
}
