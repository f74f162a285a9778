output "id" {
  description = "ID of the group."
  value       = aws_autoscaling_group.this.id
}

output "arn" {
  description = "ARN of the group."
  value       = aws_autoscaling_group.this.arn
}

output "name" {
  description = "Name of the group."
  value       = aws_autoscaling_group.this.name
}

output "launch_template_id" {
  description = "ID of the launch template."
  value       = aws_launch_template.this.id
}
