output "id" {
  description = "ID of the distribution."
  value       = aws_cloudfront_distribution.this.id
}

output "arn" {
  description = "ARN of the distribution."
  value       = aws_cloudfront_distribution.this.arn
}

output "domain_name" {
  description = "CloudFront's own host name for the distribution."
  value       = aws_cloudfront_distribution.this.domain_name
}

output "alias" {
  description = "The `alias` of a DNS record that leads to the distribution."
  value       = { name = aws_cloudfront_distribution.this.domain_name, zone_id = aws_cloudfront_distribution.this.hosted_zone_id, evaluate_target_health = false }
}
