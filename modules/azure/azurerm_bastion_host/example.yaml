azurerm_bastion_host:
  bastion:
    resource_group_name: hub
    virtual_network_name: hub
    address_prefix: 10.100.0.64/26
    tunneling_enabled: true
    diagnostics: {log_analytics_workspace_name: main}
