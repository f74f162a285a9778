description: A subnet with no implicit way out to the internet, with its security group, route table and NAT gateway.
category: network
references:
  virtual_network_name: {module: [azurerm_virtual_network, azurerm_management_hub, azurerm_management_spoke], output: id, input: virtual_network_id}
  network_security_group_name: {module: azurerm_network_security_group, output: association, input: network_security_group}
  route_table_name: {module: [azurerm_route_table, azurerm_management_spoke], output: association, input: route_table}
  nat_gateway_name: {module: azurerm_nat_gateway, output: association, input: nat_gateway}
imports:
  azurerm_subnet_network_security_group_association.this: ${main.id}
  azurerm_subnet_route_table_association.this: ${main.id}
  azurerm_subnet_nat_gateway_association.this: ${main.id}
