output "uid" {
  description = "UID of the folder."
  value       = grafana_folder.this.uid
}

output "url" {
  description = "Web address of the folder."
  value       = grafana_folder.this.url
}
