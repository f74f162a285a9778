output "id" {
  description = "ID of the group."
  value       = aws_eks_node_group.this.id
}

output "arn" {
  description = "ARN of the group."
  value       = aws_eks_node_group.this.arn
}

output "role_arn" {
  description = "ARN of the nodes' role."
  value       = aws_iam_role.this.arn
}
