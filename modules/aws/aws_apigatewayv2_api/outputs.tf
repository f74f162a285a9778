output "id" {
  description = "ID of the API, as metrics name it."
  value       = aws_apigatewayv2_api.this.id
}

output "arn" {
  description = "ARN of the API."
  value       = aws_apigatewayv2_api.this.arn
}

output "execution_arn" {
  description = "Starts the resources on which IAM policies allow `execute-api:Invoke`."
  value       = aws_apigatewayv2_api.this.execution_arn
}

output "url" {
  description = "URL of the API."
  value       = var.domain == null ? aws_apigatewayv2_api.this.api_endpoint : "https://${var.domain.name}"
}

output "domain_target" {
  description = "Host name to which a DNS record for `domain` must point, or null."
  value       = one(aws_apigatewayv2_domain_name.this[*].domain_name_configuration[0].target_domain_name)
}
