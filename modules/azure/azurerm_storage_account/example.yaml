azurerm_storage_account:
  main:
    name: acmeappdata
    resource_group_name: main
    private_endpoint: {subnet_name: endpoints, subresource_names: [blob, file]}
    diagnostics: {log_analytics_workspace_name: main}
    lifecycle_rules:
      versions: {delete_versions_after_days: 90}
