output "id" {
  description = "ID of the endpoint."
  value       = aws_vpc_endpoint.this.id
}

output "arn" {
  description = "ARN of the endpoint."
  value       = aws_vpc_endpoint.this.arn
}

output "prefix_list_id" {
  description = "A gateway's addresses, for a security group's `egress` rule."
  value       = aws_vpc_endpoint.this.prefix_list_id
}

output "dns_names" {
  description = "An interface's host names."
  value       = aws_vpc_endpoint.this.dns_entry[*].dns_name
}
