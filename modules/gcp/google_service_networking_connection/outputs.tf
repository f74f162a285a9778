output "id" {
  description = "ID of the connection."
  value       = google_service_networking_connection.this.id
}

output "network" {
  description = "ID of the network, for services that must wait for the connection."
  value       = var.network

  # Cloud SQL refuses a network that is not connected yet.
  depends_on = [google_service_networking_connection.this]
}

output "peering" {
  description = "Name of the peering that Google made."
  value       = google_service_networking_connection.this.peering
}
