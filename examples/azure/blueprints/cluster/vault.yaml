azurerm_key_vault:
  apps: {name: !sub "acme-${yiac.env}-apps", resource_group_name: cluster}

azurerm_private_endpoint:
  vault:
    resource_group_name: cluster
    subnet_name: endpoints
    target_name: azurerm_key_vault.apps
    subresource_names: [vault]
    private_dns_zone_ids:
      - !ref network:azurerm_management_hub.hub.private_dns_zone_ids["privatelink.vaultcore.azure.net"]
