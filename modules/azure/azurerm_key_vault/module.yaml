description: A key vault that is closed to the internet, governed by Azure roles and protected from purging.
category: security
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  subnet_names: {module: azurerm_subnet, output: id, input: virtual_network_subnet_ids}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  private_endpoint.subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_endpoint.private_dns_zone_names: {module: [azurerm_private_dns_zone, azurerm_management_hub], output: private_dns_zone_ids, input: private_dns_zones}
imports:
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
  azurerm_private_endpoint.inline: manual
  azurerm_private_dns_zone.inline: manual
  azurerm_private_dns_zone_virtual_network_link.inline: manual
