output "id" {
  description = "ID of the records."
  value       = google_dns_record_set.this.id
}

output "fqdn" {
  description = "The whole name, without its last dot."
  value       = trimsuffix(google_dns_record_set.this.name, ".")
}
