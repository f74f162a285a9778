azurerm_container_registry:
  main:
    name: acmeimages
    resource_group_name: main
    retention_policy_in_days: 30
    private_endpoint: {subnet_name: endpoints}
