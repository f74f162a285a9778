azurerm_monitor_metric_alert:
  database-cpu:
    resource_group_name: main
    target_name: azurerm_postgresql_flexible_server.main
    metric_name: cpu_percent
    threshold: 80
    window_size: PT15M
    action_group_names: [on-call]
