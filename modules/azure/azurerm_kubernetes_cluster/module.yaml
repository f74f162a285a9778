description: A private AKS cluster with Entra RBAC, workload identity and no local accounts.
category: containers
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  identity_names: {module: azurerm_user_assigned_identity, output: id, input: identity_ids}
  subnet_name: {module: azurerm_subnet, output: id, input: vnet_subnet_id}
  pod_subnet_name: {module: azurerm_subnet, output: id, input: pod_subnet_id}
  private_dns_zone_name: {module: azurerm_private_dns_zone, output: id, input: private_dns_zone_id}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  gateway_name: {module: azurerm_application_gateway, output: id, input: gateway_id}
imports:
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
