description: A private Cosmos DB account for NoSQL, with its databases, containers and data roles, continuous backup and no keys.
category: database
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  data_roles.identity_name: {module: [azurerm_user_assigned_identity, azuread_application], output: principal_id, input: principal_id}
  data_roles.entra_group_name: {module: azuread_group, output: principal_id, input: principal_id}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  private_endpoint.subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_endpoint.private_dns_zone_names: {module: [azurerm_private_dns_zone, azurerm_management_hub], output: private_dns_zone_ids, input: private_dns_zones}
imports:
  azurerm_cosmosdb_sql_database.this: ${main.id}/sqlDatabases/${self.name}
  azurerm_cosmosdb_sql_container.this: ${main.id}/sqlDatabases/${self.database_name}/containers/${self.name}
  azurerm_cosmosdb_sql_role_assignment.this: manual
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
  azurerm_private_endpoint.inline: manual
  azurerm_private_dns_zone.inline: manual
  azurerm_private_dns_zone_virtual_network_link.inline: manual
