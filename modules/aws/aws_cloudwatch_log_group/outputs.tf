output "id" {
  description = "ID of the group, which is its name."
  value       = aws_cloudwatch_log_group.this.id
}

output "arn" {
  description = "ARN of the group. Add `:*` to cover its streams in a policy."
  value       = aws_cloudwatch_log_group.this.arn
}

output "name" {
  description = "Name of the group."
  value       = aws_cloudwatch_log_group.this.name
}
