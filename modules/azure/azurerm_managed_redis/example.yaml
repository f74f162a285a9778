azurerm_managed_redis:
  sessions:
    name: acme-sessions
    resource_group_name: main
    sku_name: Balanced_B1
    private_endpoint: {subnet_name: endpoints}
    identity_names: {app: app}
