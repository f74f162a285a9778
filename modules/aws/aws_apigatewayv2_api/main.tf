locals {
  default_authorization = length(var.jwt[*]) > 0 ? "jwt" : "iam"
  authorizations        = { for key, route in var.routes : key => upper(coalesce(route.authorization, local.default_authorization)) }
  # A function's ARN may be unknown in a plan, so the absence of a URL marks its routes.
  function_routes = { for key, route in var.routes : key => route if length(route.proxy[*]) == 0 }
}

resource "aws_apigatewayv2_api" "this" {
  name                         = var.name
  description                  = var.description
  protocol_type                = "HTTP"
  disable_execute_api_endpoint = length(var.domain[*]) > 0

  dynamic "cors_configuration" {
    for_each = var.cors[*]

    content {
      allow_origins = cors_configuration.value.origins
      allow_methods = cors_configuration.value.methods
      # API Gateway reports headers in lower case.
      allow_headers     = [for header in cors_configuration.value.headers : lower(header)]
      expose_headers    = [for header in cors_configuration.value.expose_headers : lower(header)]
      allow_credentials = cors_configuration.value.credentials
      max_age           = cors_configuration.value.max_age_seconds
    }
  }

  tags = var.tags
}

resource "aws_apigatewayv2_stage" "this" {
  api_id      = aws_apigatewayv2_api.this.id
  name        = "$default"
  auto_deploy = true

  default_route_settings {
    throttling_rate_limit  = var.throttle.rate
    throttling_burst_limit = var.throttle.burst
  }

  access_log_settings {
    destination_arn = aws_cloudwatch_log_group.this.arn

    format = jsonencode({
      id           = "$context.requestId"
      time         = "$context.requestTime"
      ip           = "$context.identity.sourceIp"
      route        = "$context.routeKey"
      path         = "$context.path"
      status       = "$context.status"
      milliseconds = "$context.responseLatency"
      error        = "$context.integrationErrorMessage"
    })
  }

  tags = var.tags
}

# Under /aws/vendedlogs/, a group takes no room in the account's policy for log delivery, whose size is limited.
resource "aws_cloudwatch_log_group" "this" {
  name              = "/aws/vendedlogs/apigateway/${var.name}"
  retention_in_days = var.log_retention_days

  tags = var.tags
}

resource "aws_apigatewayv2_authorizer" "jwt" {
  count = length(var.jwt[*]) > 0 ? 1 : 0

  api_id           = aws_apigatewayv2_api.this.id
  name             = "jwt"
  authorizer_type  = "JWT"
  identity_sources = ["$request.header.Authorization"]

  jwt_configuration {
    issuer   = var.jwt.issuer
    audience = var.jwt.audiences
  }

  # AWS refuses to delete one that a route uses. This makes the engine update the routes first.
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_apigatewayv2_integration" "this" {
  for_each = var.routes

  api_id                 = aws_apigatewayv2_api.this.id
  integration_type       = contains(keys(local.function_routes), each.key) ? "AWS_PROXY" : "HTTP_PROXY"
  integration_method     = contains(keys(local.function_routes), each.key) ? "POST" : "ANY"
  payload_format_version = contains(keys(local.function_routes), each.key) ? "2.0" : "1.0"
  integration_uri        = coalesce(each.value.function_arn, one(each.value.proxy[*].url))
}

resource "aws_apigatewayv2_route" "this" {
  for_each = var.routes

  api_id               = aws_apigatewayv2_api.this.id
  route_key            = each.key
  target               = "integrations/${aws_apigatewayv2_integration.this[each.key].id}"
  authorization_type   = local.authorizations[each.key] == "IAM" ? "AWS_IAM" : local.authorizations[each.key]
  authorizer_id        = local.authorizations[each.key] == "JWT" ? aws_apigatewayv2_authorizer.jwt[0].id : null
  authorization_scopes = each.value.scopes

  # A change between a function and a URL replaces the integration, which AWS refuses to delete while a route uses it.
  lifecycle {
    replace_triggered_by = [aws_apigatewayv2_integration.this[each.key].id]
  }
}

resource "aws_lambda_permission" "this" {
  for_each = local.function_routes

  statement_id  = "api-${aws_apigatewayv2_api.this.id}-${substr(sha256(each.key), 0, 12)}"
  function_name = each.value.function_arn
  action        = "lambda:InvokeFunction"
  principal     = "apigateway.amazonaws.com"
  source_arn    = "${aws_apigatewayv2_api.this.execution_arn}/*"
}

resource "aws_apigatewayv2_domain_name" "this" {
  count = length(var.domain[*]) > 0 ? 1 : 0

  domain_name = var.domain.name

  domain_name_configuration {
    certificate_arn = var.domain.certificate_arn
    endpoint_type   = "REGIONAL"
    security_policy = "TLS_1_2"
  }

  tags = var.tags
}

resource "aws_apigatewayv2_api_mapping" "this" {
  count = length(var.domain[*]) > 0 ? 1 : 0

  api_id      = aws_apigatewayv2_api.this.id
  domain_name = aws_apigatewayv2_domain_name.this[0].id
  stage       = aws_apigatewayv2_stage.this.id
}

resource "aws_route53_record" "this" {
  count = length(flatten([for domain in var.domain[*] : domain.dns[*]])) > 0 ? 1 : 0

  zone_id = var.domain.dns.zone_id
  name    = var.domain.name
  type    = "A"

  alias {
    name                   = aws_apigatewayv2_domain_name.this[0].domain_name_configuration[0].target_domain_name
    zone_id                = aws_apigatewayv2_domain_name.this[0].domain_name_configuration[0].hosted_zone_id
    evaluate_target_health = false
  }
}
