output "id" {
  description = "ID of the enabled API: PROJECT/SERVICE."
  value       = google_project_service.this.id
}

output "service" {
  description = "Full name of the API."
  value       = google_project_service.this.service
}
