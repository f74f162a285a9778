output "id" {
  description = "ID of the table, which is its name."
  value       = aws_dynamodb_table.this.id
}

output "arn" {
  description = "ARN of the table."
  value       = aws_dynamodb_table.this.arn
}

output "name" {
  description = "Name of the table."
  value       = aws_dynamodb_table.this.name
}

output "stream_arn" {
  description = "ARN of the stream of changes, if there is one."
  value       = aws_dynamodb_table.this.stream_arn
}
