output "id" {
  description = "ID of the secret: projects/PROJECT/secrets/NAME."
  value       = google_secret_manager_secret.this.id
}

output "name" {
  description = "Name of the secret."
  value       = google_secret_manager_secret.this.secret_id

  # Cloud Run refuses a secret that it cannot read yet.
  depends_on = [google_secret_manager_secret_version.this, google_secret_manager_secret_iam_member.this]
}

output "version" {
  description = "Google's number for the version that holds `secret_data`."
  value       = one(google_secret_manager_secret_version.this[*].version)
}
