description: A private DNS zone, with its links to networks and its records.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  virtual_network_name: {module: [azurerm_virtual_network, azurerm_management_hub, azurerm_management_spoke], output: id, input: virtual_network_id}
imports:
  azurerm_private_dns_zone_virtual_network_link.this: ${main.id}/virtualNetworkLinks/${self.name}
  azurerm_private_dns_a_record.this: ${main.id}/A/${self.name}
  azurerm_private_dns_cname_record.this: ${main.id}/CNAME/${self.name}
