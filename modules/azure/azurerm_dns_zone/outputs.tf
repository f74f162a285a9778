output "id" {
  description = "ID of the zone."
  value       = azurerm_dns_zone.this.id
}

output "name" {
  description = "Name of the zone."
  value       = azurerm_dns_zone.this.name
}

output "name_servers" {
  description = "Name servers to give the domain's registrar, or its parent zone."
  value       = azurerm_dns_zone.this.name_servers
}
