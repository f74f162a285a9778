description: An HTTP API whose routes lead to functions or URLs, and need a signature or a token unless you open them.
category: apps
references:
  function_name: {module: aws_lambda_function, output: arn, input: function_arn}
  certificate_name: {module: aws_acm_certificate, output: arn, input: certificate_arn}
  dns.zone_name: {module: aws_route53_zone, output: id, input: zone_id}
imports:
  aws_apigatewayv2_stage.this: ${main.id}/${self.name}
  aws_apigatewayv2_route.this: manual
  aws_apigatewayv2_integration.this: manual
  aws_apigatewayv2_authorizer.jwt: manual
  aws_apigatewayv2_domain_name.this: ${self.domain_name}
  aws_apigatewayv2_api_mapping.this: manual
  aws_route53_record.this: manual
  aws_cloudwatch_log_group.this: ${self.name}
  aws_lambda_permission.this: create
