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

run "checks_health_in_the_groups_protocol" {
  command = plan

  variables {
    listeners = {}
    target_groups = {
      a = { port = 80 }
      b = { port = 80, protocol_version = "GRPC" }
      c = { port = 80, protocol_version = "GRPC", health_check = { path = "/grpc.health.v1.Health/Check" } }
    }
  }

  assert {
    condition     = [for it in aws_lb_target_group.this : "${it.health_check[0].path} ${it.health_check[0].matcher}"] == ["/ 200-399", "/AWS.ALB/healthcheck 12", "/grpc.health.v1.Health/Check 0"]
    error_message = "A running server must pass the default check."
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

run "rejects_a_redirect_to_itself" {
  command = plan

  variables {
    listeners = { https = { certificate_arn = "arn:aws:acm:eu-west-1:123456789012:certificate/1", redirect_to_https = true } }
  }

  expect_failures = [var.listeners]
}

run "rejects_grpc_without_tls" {
  command = plan

  variables {
    target_groups = { api = { port = 80, protocol_version = "GRPC" } }
    listeners     = { http = { protocol = "HTTP", target_group = "api" } }
  }

  expect_failures = [var.listeners]
}

run "rejects_a_rule_for_http2_without_tls" {
  command = plan

  variables {
    target_groups = { api = { port = 80, protocol_version = "HTTP2" } }
    listeners     = { http = { protocol = "HTTP" } }
    rules         = { api = { listener = "http", priority = 1, paths = ["/api/*"], target_group = "api" } }
  }

  expect_failures = [var.rules]
}
