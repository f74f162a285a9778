output "id" {
  description = "ID of the plan."
  value       = aws_backup_plan.this.id
}

output "arn" {
  description = "ARN of the plan."
  value       = aws_backup_plan.this.arn
}

output "vault_arn" {
  description = "ARN of the vault."
  value       = aws_backup_vault.this.arn
}

output "vault_name" {
  description = "Name of the vault."
  value       = aws_backup_vault.this.name
}

output "role_arn" {
  description = "ARN of the role that takes the backups. It cannot restore them."
  value       = aws_iam_role.this.arn
}
