output "id" {
  description = "ID of the key."
  value       = google_kms_crypto_key.this.id

  # A service refuses a key that it cannot use yet.
  depends_on = [google_kms_crypto_key_iam_member.this]
}

output "name" {
  description = "Name of the key."
  value       = google_kms_crypto_key.this.name
}
