output "id" {
  description = "ID of the machine."
  value       = aws_instance.this.id
}

output "arn" {
  description = "ARN of the machine."
  value       = aws_instance.this.arn
}

output "private_ip" {
  description = "Address of the machine in its subnet."
  value       = aws_instance.this.private_ip
}

output "public_ip" {
  description = "The Elastic IP, or null."
  value       = one(aws_eip.this[*].public_ip)
}

output "volume_ids" {
  description = "ID of each of `volumes`, by its key."
  value       = { for key, volume in aws_ebs_volume.this : key => volume.id }
}
