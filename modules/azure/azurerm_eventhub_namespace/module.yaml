description: A private Event Hubs namespace with its event hubs and consumer groups, reached with Entra ID instead of keys.
category: messaging
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  private_endpoint.subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_endpoint.private_dns_zone_names: {module: [azurerm_private_dns_zone, azurerm_management_hub], output: private_dns_zone_ids, input: private_dns_zones}
imports:
  azurerm_eventhub.this: ${main.id}/eventhubs/${self.name}
  azurerm_eventhub_consumer_group.this: ${main.id}/eventhubs/${self.eventhub_name}/consumerGroups/${self.name}
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
  azurerm_private_endpoint.inline: manual
  azurerm_private_dns_zone.inline: manual
  azurerm_private_dns_zone_virtual_network_link.inline: manual
