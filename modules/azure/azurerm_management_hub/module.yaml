description: A hub network with a management subnet, shared private DNS, a log workspace and a private key vault.
category: network
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  virtual_network_names: {module: azurerm_virtual_network, output: id, input: virtual_network_ids}
  route_table_name: {module: azurerm_route_table, output: association, input: route_table}
  source_application_security_group_names: {module: azurerm_application_security_group, output: id, input: source_application_security_group_ids}
  destination_application_security_group_names: {module: azurerm_application_security_group, output: id, input: destination_application_security_group_ids}
