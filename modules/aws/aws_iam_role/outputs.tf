output "id" {
  description = "ID of the role, which is its name."
  value       = aws_iam_role.this.id
}

output "name" {
  description = "Name of the role."
  value       = aws_iam_role.this.name
}

output "arn" {
  description = "ARN of the role."
  value       = aws_iam_role.this.arn
}

output "instance_profile_name" {
  description = "Name of the instance profile, or null."
  value       = one(aws_iam_instance_profile.this[*].name)
}

output "instance_profile_arn" {
  description = "ARN of the instance profile, or null."
  value       = one(aws_iam_instance_profile.this[*].arn)
}

output "reference" {
  description = "The ARN inside an object, for modules that must know of a role while its ARN is not yet known."
  value       = { arn = aws_iam_role.this.arn }

  # Services try a role as soon as they are given it.
  depends_on = [aws_iam_role_policy.this, aws_iam_role_policy_attachment.aws, aws_iam_role_policy_attachment.customer]
}
