description: An alert that fires while a query of logs finds too many rows, or too few.
category: monitoring
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  action_group_names: {module: azurerm_monitor_action_group, output: id, input: action_group_ids}
  target_name: {module: [azurerm_log_analytics_workspace, azurerm_application_insights], output: id, input: target_resource_id}
  hub_name: {module: azurerm_management_hub, output: log_analytics_workspace_id, input: target_resource_id}
