description: A private storage account with versioned blobs, reached with Entra ID instead of keys.
category: storage
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  identity_names: {module: azurerm_user_assigned_identity, output: id, input: identity_ids}
  subnet_names: {module: azurerm_subnet, output: id, input: virtual_network_subnet_ids}
  user_assigned_identity_name: {module: azurerm_user_assigned_identity, output: id, input: user_assigned_identity_id}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  private_endpoint.subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_endpoint.private_dns_zone_names: {module: [azurerm_private_dns_zone, azurerm_management_hub], output: private_dns_zone_ids, input: private_dns_zones}
imports:
  azurerm_storage_management_policy.this: ${main.id}/managementPolicies/default
  azurerm_monitor_diagnostic_setting.logs: ${self.target_resource_id}|${self.name}
  azurerm_private_endpoint.inline: manual
  azurerm_private_dns_zone.inline: manual
  azurerm_private_dns_zone_virtual_network_link.inline: manual
