description: A NAT gateway, which gives subnets fixed outbound addresses.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  public_ip_names: {module: azurerm_public_ip, output: id, input: public_ip_address_ids}
imports:
  azurerm_nat_gateway_public_ip_association.this: ${main.id}|${self.public_ip_address_id}
  azurerm_nat_gateway_public_ip_prefix_association.this: ${main.id}|${self.public_ip_prefix_id}
