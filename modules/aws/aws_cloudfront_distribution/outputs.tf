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

output "bucket_policies" {
  description = "For each of `bucket_origins`, the bucket policy that lets this distribution alone read it."
  value = {
    for key, origin in var.bucket_origins : key => jsonencode({
      Version = "2012-10-17"
      Statement = [{
        Sid       = "CloudFrontReads"
        Effect    = "Allow"
        Principal = { Service = "cloudfront.amazonaws.com" }
        Action    = "s3:GetObject"
        Resource = format(
          "arn:%s:s3:::%s%s/*",
          split(":", aws_cloudfront_distribution.this.arn)[1],
          regex("^(.+)\\.s3[.-]", origin.bucket_domain_name)[0],
          origin.path,
        )
        Condition = { StringEquals = { "AWS:SourceArn" = aws_cloudfront_distribution.this.arn } }
      }]
    })
  }
}
