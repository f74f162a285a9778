azurerm_monitor_scheduled_query_rules_alert_v2:
  shop-exceptions:
    resource_group_name: main
    target_name: shop
    query: exceptions | where severityLevel >= 3
    threshold: 10
    action_group_names: [on-call]
