output "id" {
  description = "ID of the rule."
  value       = aws_cloudwatch_event_rule.this.id
}

output "arn" {
  description = "ARN of the rule."
  value       = aws_cloudwatch_event_rule.this.arn
}

output "name" {
  description = "Name of the rule."
  value       = aws_cloudwatch_event_rule.this.name
}

output "role_arn" {
  description = "ARN of the role, which a target in another account must admit."
  value       = aws_iam_role.this.arn
}
