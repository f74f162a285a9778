mock_provider "aws" {
  mock_resource "aws_lb" {
    defaults = { arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/web/1" }
  }

  mock_resource "aws_lb_target_group" {
    defaults = { arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/web/1" }
  }

  mock_resource "aws_lb_listener" {
    defaults = { arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:listener/app/web/1/1" }
  }
}

variables {
  name               = "a-balancer-with-a-very-long-name"
  vpc_id             = "vpc-1"
  subnet_ids         = ["subnet-1", "subnet-2"]
  security_group_ids = ["sg-1"]
  target_groups      = { shop = { port = 8080 }, api = { port = 8080 } }
}

run "is_internal_and_routes" {
  command = plan

  variables {
    listeners = {
      https = { certificate_arn = "arn:aws:acm:eu-west-1:123456789012:certificate/1", target_group = "shop" }
      http  = { protocol = "HTTP", redirect_to_https = true }
      other = { protocol = "HTTP", port = 8000 }
    }
    rules = { api = { listener = "https", priority = 1, paths = ["/api/*"], target_group = "api" } }
  }

  assert {
    condition     = aws_lb.this.internal && aws_lb.this.drop_invalid_header_fields
    error_message = "A balancer must be internal, and drop invalid headers."
  }

  assert {
    condition     = [for it in aws_lb_listener.this : "${it.port} ${it.default_action[0].type}"] == ["80 redirect", "443 forward", "8000 fixed-response"]
    error_message = "A listener's port and action must follow from its fields."
  }

  assert {
    condition     = aws_lb_target_group.this["shop"].name != aws_lb_target_group.this["api"].name && length(aws_lb_target_group.this["api"].name) == 32
    error_message = "Shortened names must fit, and differ."
  }

  assert {
    condition     = output.ip_target_group_arn == null
    error_message = "With several groups, none may be chosen silently."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    subnet_ids = ["subnet-1"]
    listeners  = { https = { target_group = "missing" } }
  }

  expect_failures = [var.subnet_ids, var.listeners]
}
