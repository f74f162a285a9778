output "id" {
  description = "ID of the function, which is its name."
  value       = aws_lambda_function.this.id
}

output "arn" {
  description = "ARN of the function."
  value       = aws_lambda_function.this.arn
}

output "name" {
  description = "Name of the function."
  value       = aws_lambda_function.this.function_name
}

output "invoke_arn" {
  description = "The form of the ARN that a REST API takes."
  value       = aws_lambda_function.this.invoke_arn
}

output "role_arn" {
  description = "ARN of the function's role."
  value       = aws_lambda_function.this.role
}

output "role_name" {
  description = "Name of the module's own role, or null."
  value       = one(aws_iam_role.this[*].name)
}

output "log_group_name" {
  description = "Name of the function's log group."
  value       = aws_cloudwatch_log_group.this.name
}
