mock_provider "aws" {
  mock_resource "aws_apigatewayv2_api" {
    defaults = { execution_arn = "arn:aws:execute-api:eu-west-1:123456789012:a1" }
  }

  mock_resource "aws_cloudwatch_log_group" {
    defaults = { arn = "arn:aws:logs:eu-west-1:123456789012:log-group:shop" }
  }
}

variables {
  name   = "shop"
  routes = { "GET /carts" = { function_arn = "arn:aws:lambda:eu-west-1:123456789012:function:worker" } }
}

run "a_route_needs_a_signature" {
  command = plan

  assert {
    condition     = aws_apigatewayv2_route.this["GET /carts"].authorization_type == "AWS_IAM"
    error_message = "A route must not be open by default."
  }

  assert {
    condition     = aws_lambda_permission.this["GET /carts"].source_arn == "${output.execution_arn}/*"
    error_message = "Only this API may call the function."
  }
}

run "tokens_and_a_proxy" {
  command = plan

  variables {
    jwt = { issuer = "https://login.example.com", audiences = ["shop"] }
    routes = {
      "$default"    = { proxy = { url = "https://old.example.com" } }
      "GET /health" = { function_arn = "arn:aws:lambda:eu-west-1:123456789012:function:worker", authorization = "none" }
    }
  }

  assert {
    condition     = values(aws_apigatewayv2_route.this)[*].authorization_type == ["JWT", "NONE"] && keys(aws_lambda_permission.this) == ["GET /health"]
    error_message = "A route must take a token unless it is opened, and a proxy needs no permission."
  }
}

run "rejects_a_token_with_no_issuer" {
  command = plan

  variables {
    routes = { "GET /carts" = { function_arn = "arn:aws:lambda:eu-west-1:123456789012:function:worker", authorization = "jwt" } }
  }

  expect_failures = [var.routes]
}
