description: A Bastion host with its subnet and address, through which people reach machines that have no public address.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  virtual_network_name: {module: [azurerm_virtual_network, azurerm_management_hub, azurerm_management_spoke], output: id, input: virtual_network_id}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
imports:
  azurerm_subnet.this: ${main.ip_configuration[0].subnet_id}
  azurerm_public_ip.this: ${main.ip_configuration[0].public_ip_address_id}
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
