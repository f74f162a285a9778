output "id" {
  description = "ID of the zone."
  value       = google_dns_managed_zone.this.id
}

output "name" {
  description = "Name of the zone."
  value       = google_dns_managed_zone.this.name
}

output "name_servers" {
  description = "Servers to which the registrar or the parent zone delegates."
  value       = google_dns_managed_zone.this.name_servers
}

output "reference" {
  description = "Name and domain together, as a record needs them."
  value = {
    # Unlike the name, the ID is unknown while the zone is replaced, so its records are made again too.
    name     = basename(google_dns_managed_zone.this.id)
    dns_name = google_dns_managed_zone.this.dns_name
  }
}
