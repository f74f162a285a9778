azurerm_application_insights:
  shop:
    resource_group_name: main
    log_analytics_workspace_name: main
    daily_data_cap_in_gb: 5
