azurerm_monitor_diagnostic_setting:
  activity-log:
    subscription: true
    log_analytics_workspace_name: main
  vault-archive:
    target_name: azurerm_key_vault.main
    log_categories: [AuditEvent]
    storage_account_name: main
