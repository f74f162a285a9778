description: Application Insights that keeps its telemetry in a workspace, and takes it from Entra identities only.
category: monitoring
stateful: true
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
