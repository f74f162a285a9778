output "id" {
  description = "ID of the zone."
  value       = azurerm_private_dns_zone.this.id

  # Azure refuses a PostgreSQL server whose zone is not yet linked to its network.
  depends_on = [azurerm_private_dns_zone_virtual_network_link.this]
}

output "name" {
  description = "Name of the zone."
  value       = azurerm_private_dns_zone.this.name
}

output "private_dns_zone_ids" {
  description = "The zone's ID by its domain, as a service's `private_endpoint` takes it."
  value       = { (var.name) = azurerm_private_dns_zone.this.id }

  depends_on = [azurerm_private_dns_zone_virtual_network_link.this]
}
