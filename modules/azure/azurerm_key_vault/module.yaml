description: A key vault that is closed to the internet, governed by Azure roles and protected from purging.
category: security
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  subnet_names: {module: azurerm_subnet, output: id, input: virtual_network_subnet_ids}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
imports:
  azurerm_monitor_diagnostic_setting.logs: ${main.id}|${self.name}
