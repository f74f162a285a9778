output "id" {
  description = "ID of the key."
  value       = aws_kms_key.this.key_id
}

output "arn" {
  description = "ARN of the key."
  value       = aws_kms_key.this.arn
}

output "alias_name" {
  description = "The alias, with `alias/`."
  value       = aws_kms_alias.this.name
}

output "alias_arn" {
  description = "ARN of the alias."
  value       = aws_kms_alias.this.arn
}

output "reference" {
  description = "The ARN inside an object, for modules that must know of a key while its ARN is not yet known."
  value       = { arn = aws_kms_key.this.arn }
}
