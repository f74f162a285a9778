azurerm_private_dns_zone:
  vault:
    name: privatelink.vaultcore.azure.net
    resource_group_name: main
    virtual_network_links:
      main: {virtual_network_name: main}
  postgres:
    name: main.postgres.database.azure.com
    resource_group_name: main
    virtual_network_links:
      main: {virtual_network_name: main}
  messaging:
    name: privatelink.servicebus.windows.net
    resource_group_name: main
    virtual_network_links:
      main: {virtual_network_name: main}
