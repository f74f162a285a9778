output "id" {
  description = "ID of the ring."
  value       = google_kms_key_ring.this.id
}

output "name" {
  description = "Name of the ring."
  value       = google_kms_key_ring.this.name
}
