output "id" {
  description = "ID of the record."
  value       = aws_route53_record.this.id
}

output "fqdn" {
  description = "The record's whole name."
  value       = aws_route53_record.this.fqdn
}
