description: An autoscaling application gateway, behind a web application firewall by default.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  public_ip_name: {module: azurerm_public_ip, output: id, input: public_ip_address_id}
  identity_names: {module: azurerm_user_assigned_identity, output: id, input: identity_ids}
  key_vault_name: {module: azurerm_key_vault, output: vault_uri, input: vault_uri}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
imports:
  azurerm_web_application_firewall_policy.this: ${main.firewall_policy_id}
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
