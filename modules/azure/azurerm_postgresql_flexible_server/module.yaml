description: A private PostgreSQL server with its databases, signed in to with Entra ID.
category: database
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  identity_names: {module: azurerm_user_assigned_identity, output: id, input: identity_ids}
  subnet_name: {module: azurerm_subnet, output: id, input: delegated_subnet_id}
  private_dns_zone_name: {module: azurerm_private_dns_zone, output: id, input: private_dns_zone_id}
  source_server_name: {module: azurerm_postgresql_flexible_server, output: id, input: source_server_id}
  administrators.identity_name: {module: azurerm_user_assigned_identity, output: principal_id, input: object_id}
  primary_user_assigned_identity_name: {module: azurerm_user_assigned_identity, output: id, input: primary_user_assigned_identity_id}
  geo_backup_user_assigned_identity_name: {module: azurerm_user_assigned_identity, output: id, input: geo_backup_user_assigned_identity_id}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  private_endpoint.subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_endpoint.private_dns_zone_names: {module: [azurerm_private_dns_zone, azurerm_management_hub], output: private_dns_zone_ids, input: private_dns_zones}
imports:
  azurerm_postgresql_flexible_server_active_directory_administrator.this: ${main.id}/administrators/${self.object_id}
  azurerm_postgresql_flexible_server_database.this: ${main.id}/databases/${self.name}
  azurerm_postgresql_flexible_server_configuration.this: ${main.id}/configurations/${self.name}
  azurerm_postgresql_flexible_server_firewall_rule.this: ${main.id}/firewallRules/${self.name}
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
  azurerm_private_endpoint.inline: manual
  azurerm_private_dns_zone.inline: manual
  azurerm_private_dns_zone_virtual_network_link.inline: manual
