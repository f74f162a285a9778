mock_provider "aws" {
  mock_data "aws_region" {
    defaults = { region = "eu-west-1" }
  }
}

variables {
  name   = "s3"
  vpc_id = "vpc-1"
}

run "a_gateway" {
  command = plan

  variables {
    route_table_ids = ["rtb-1"]
  }

  assert {
    condition     = aws_vpc_endpoint.this.vpc_endpoint_type == "Gateway" && !aws_vpc_endpoint.this.private_dns_enabled && aws_vpc_endpoint.this.service_name == "com.amazonaws.eu-west-1.s3"
    error_message = "Route tables must make a gateway to the region's service."
  }
}

run "an_interface" {
  command = plan

  variables {
    service            = "com.amazonaws.vpce.eu-west-1.vpce-svc-1"
    subnet_ids         = ["subnet-1"]
    security_group_ids = ["sg-1"]
  }

  assert {
    condition     = aws_vpc_endpoint.this.vpc_endpoint_type == "Interface" && aws_vpc_endpoint.this.service_name == var.service
    error_message = "Subnets must make an interface, and a whole name must stay as it is."
  }
}

run "an_interface_to_s3_needs_no_gateway" {
  command = plan

  variables {
    subnet_ids         = ["subnet-1"]
    security_group_ids = ["sg-1"]
  }

  assert {
    condition     = aws_vpc_endpoint.this.private_dns_enabled && aws_vpc_endpoint.this.dns_options[0].private_dns_only_for_inbound_resolver_endpoint == false
    error_message = "S3's host name must lead to the interface from inside the VPC."
  }
}

run "an_interface_to_dynamodb_has_no_private_name" {
  command = plan

  variables {
    service            = "dynamodb"
    subnet_ids         = ["subnet-1"]
    security_group_ids = ["sg-1"]
  }

  assert {
    condition     = !aws_vpc_endpoint.this.private_dns_enabled
    error_message = "AWS refuses private DNS for DynamoDB."
  }
}

run "rejects_a_gateway_that_does_not_exist" {
  command = plan

  variables {
    service         = "sqs"
    route_table_ids = ["rtb-1"]
  }

  expect_failures = [var.route_table_ids]
}
