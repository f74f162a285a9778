description: An Azure Firewall with its subnet, address and policy, which denies all that its rules do not allow.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  virtual_network_name: {module: [azurerm_virtual_network, azurerm_management_hub, azurerm_management_spoke], output: id, input: virtual_network_id}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
imports:
  azurerm_subnet.this: ${main.ip_configuration[0].subnet_id}
  azurerm_public_ip.this: ${main.ip_configuration[0].public_ip_address_id}
  azurerm_firewall_policy.this: ${main.firewall_policy_id}
  azurerm_firewall_policy_rule_collection_group.this: ${main.firewall_policy_id}/ruleCollectionGroups/${self.name}
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
