description: A network that is peered with a hub, resolves the hub's private DNS, and can send its traffic through a firewall.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  hub_name: {module: azurerm_management_hub, output: hub, input: hub}
  firewall_name: {module: azurerm_firewall, output: next_hop, input: firewall}
imports:
  azurerm_virtual_network_peering.to_hub: ${main.id}/virtualNetworkPeerings/${self.name}
  azurerm_virtual_network_peering.from_hub: manual
  azurerm_private_dns_zone_virtual_network_link.hub: manual
  azurerm_route_table.subnets: manual
  azurerm_route.firewall: manual
