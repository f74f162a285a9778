output "id" {
  description = "ID of the repository."
  value       = google_artifact_registry_repository.this.id
}

output "name" {
  description = "Name of the repository."
  value       = google_artifact_registry_repository.this.repository_id
}

output "url" {
  description = "Address of the repository with no scheme, with which an image's name starts."
  value       = "${var.location}-${lower(var.format)}.pkg.dev/${replace(google_artifact_registry_repository.this.project, ":", "/")}/${var.name}"
}
