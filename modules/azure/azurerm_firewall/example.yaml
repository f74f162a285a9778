azurerm_firewall:
  egress:
    resource_group_name: hub
    virtual_network_name: hub
    address_prefix: 10.100.0.0/26
    zones: [1, 2, 3]
    diagnostics: {log_analytics_workspace_name: main}
    network_rules:
      monitor: {source_addresses: [10.0.0.0/8], destination_addresses: [AzureMonitor], destination_ports: [443]}
    application_rules:
      github: {source_addresses: [10.0.0.0/8], destination_fqdns: [github.com, "*.github.com"]}
