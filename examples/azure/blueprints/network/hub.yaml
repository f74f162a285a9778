azurerm_resource_group:
  network: {location: westeurope}

azurerm_management_hub:
  hub:
    resource_group_name: network
    address_space: [!var hub_range]
    management_address_prefixes: [!fn {cidrsubnet: [!var hub_range, 8, 1]}]
    endpoints_address_prefixes: [!fn {cidrsubnet: [!var hub_range, 8, 2]}]
    key_vault_name: !sub "acme-${yiac.env}-hub"
    virtual_network_names: {spoke: spoke} # so that the spoke resolves the hub's private DNS zones
