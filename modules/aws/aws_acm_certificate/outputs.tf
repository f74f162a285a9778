output "id" {
  description = "ID of the certificate, which is its ARN."
  value       = aws_acm_certificate_validation.this.certificate_arn
}

output "arn" {
  description = "ARN of the certificate. Whatever uses it waits until the certificate is issued."
  value       = aws_acm_certificate_validation.this.certificate_arn
}

output "domain_name" {
  description = "The main domain."
  value       = aws_acm_certificate.this.domain_name
}
