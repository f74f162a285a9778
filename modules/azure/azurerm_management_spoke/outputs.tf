output "id" {
  description = "ID of the spoke's network, once it is joined to the hub."
  value       = azurerm_virtual_network.this.id

  depends_on = [azurerm_virtual_network_peering.to_hub, azurerm_private_dns_zone_virtual_network_link.hub]
}

output "name" {
  description = "Name of the spoke's network."
  value       = azurerm_virtual_network.this.name
}

output "address_space" {
  description = "Ranges of the network."
  value       = azurerm_virtual_network.this.address_space
}

output "association" {
  description = "The route table as a subnet takes it, once its route exists."
  value       = { id = azurerm_route_table.subnets.id }

  depends_on = [azurerm_route.firewall]
}
