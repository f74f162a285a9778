description: Who is told when an alert fires, by email, text message or webhook.
category: monitoring
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
