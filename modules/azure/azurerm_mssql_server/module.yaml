description: A private Azure SQL server with its databases, signed in to with Entra ID only.
category: database
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  administrator.entra_group_name: {module: azuread_group, output: principal_id, input: object_id}
  administrator.identity_name: {module: azurerm_user_assigned_identity, output: principal_id, input: object_id}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  private_endpoint.subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_endpoint.private_dns_zone_names: {module: [azurerm_private_dns_zone, azurerm_management_hub], output: private_dns_zone_ids, input: private_dns_zones}
imports:
  azurerm_mssql_database.this: ${main.id}/databases/${self.name}
  azurerm_mssql_firewall_rule.this: ${main.id}/firewallRules/${self.name}
  azurerm_mssql_server_extended_auditing_policy.this: ${main.id}/extendedAuditingSettings/Default
  azurerm_monitor_diagnostic_setting.logs: ${main.id}/databases/master|${self.name}
  azurerm_private_endpoint.inline: manual
  azurerm_private_dns_zone.inline: manual
  azurerm_private_dns_zone_virtual_network_link.inline: manual
