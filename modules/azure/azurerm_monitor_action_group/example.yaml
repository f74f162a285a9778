azurerm_monitor_action_group:
  on-call:
    resource_group_name: main
    emails: {platform: platform@example.com}
