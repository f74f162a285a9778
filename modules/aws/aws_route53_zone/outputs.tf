output "id" {
  description = "ID of the zone."
  value       = aws_route53_zone.this.zone_id

  # A certificate can be validated only in a zone that the internet finds.
  depends_on = [aws_route53_record.delegation]
}

output "arn" {
  description = "ARN of the zone."
  value       = aws_route53_zone.this.arn
}

output "name" {
  description = "The zone's domain."
  value       = aws_route53_zone.this.name
}

output "name_servers" {
  description = "The servers to give to the registrar, or to the parent zone."
  value       = aws_route53_zone.this.name_servers
}
