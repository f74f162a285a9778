output "id" {
  description = "ID of the file system."
  value       = aws_efs_file_system.this.id

  # A client that starts before the mount targets cannot mount.
  depends_on = [aws_efs_mount_target.this]
}

output "arn" {
  description = "ARN of the file system."
  value       = aws_efs_file_system.this.arn
}

output "dns_name" {
  description = "Host name that clients mount."
  value       = aws_efs_file_system.this.dns_name
}

output "access_point_ids" {
  description = "ID of each access point, by name."
  value       = { for name, point in aws_efs_access_point.this : name => point.id }
}

output "access_point_arns" {
  description = "ARN of each access point, by name."
  value       = { for name, point in aws_efs_access_point.this : name => point.arn }
}
