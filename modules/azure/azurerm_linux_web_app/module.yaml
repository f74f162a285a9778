description: A private Linux web app, from code or a container, with HTTPS only and no deployment passwords.
category: apps
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  identity_names: {module: azurerm_user_assigned_identity, output: id, input: identity_ids}
  service_plan_name: {module: azurerm_service_plan, output: id, input: service_plan_id}
  subnet_name: {module: azurerm_subnet, output: id, input: virtual_network_subnet_id}
  key_vault_reference_identity_name: {module: azurerm_user_assigned_identity, output: id, input: key_vault_reference_identity_id}
  container_registry_identity_name: {module: azurerm_user_assigned_identity, output: client_id, input: container_registry_managed_identity_client_id}
  container_registry_name: {module: azurerm_container_registry, output: url, input: docker_registry_url}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  private_endpoint.subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_endpoint.private_dns_zone_names: {module: [azurerm_private_dns_zone, azurerm_management_hub], output: private_dns_zone_ids, input: private_dns_zones}
imports:
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
  azurerm_private_endpoint.inline: manual
  azurerm_private_dns_zone.inline: manual
  azurerm_private_dns_zone_virtual_network_link.inline: manual
