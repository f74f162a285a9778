output "id" {
  description = "ID of the repository."
  value       = aws_ecr_repository.this.id
}

output "arn" {
  description = "ARN of the repository."
  value       = aws_ecr_repository.this.arn
}

output "name" {
  description = "Name of the repository."
  value       = aws_ecr_repository.this.name
}

output "url" {
  description = "An image's name, without its tag."
  value       = aws_ecr_repository.this.repository_url
}
