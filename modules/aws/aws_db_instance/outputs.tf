output "id" {
  description = "The database's resource ID, by which IAM policies allow `rds-db:connect`."
  value       = aws_db_instance.this.id
}

output "arn" {
  description = "ARN of the database."
  value       = aws_db_instance.this.arn
}

output "identifier" {
  description = "Identifier of the database, as metrics name it."
  value       = aws_db_instance.this.identifier
}

output "address" {
  description = "Host name of the database."
  value       = aws_db_instance.this.address
}

output "port" {
  description = "Port of the database."
  value       = aws_db_instance.this.port
}

output "db_name" {
  description = "Name of the first database inside."
  value       = aws_db_instance.this.db_name
}

output "username" {
  description = "Name of the administrator."
  value       = aws_db_instance.this.username
}

output "password_secret_arn" {
  description = "ARN of the secret in which RDS keeps `username` and `password` as JSON, or null if `password` is given."
  value       = one(aws_db_instance.this.master_user_secret[*].secret_arn)
}
