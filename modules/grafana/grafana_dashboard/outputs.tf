output "uid" {
  description = "UID of the dashboard."
  value       = grafana_dashboard.this.uid
}

output "url" {
  description = "Web address of the dashboard."
  value       = grafana_dashboard.this.url
}
