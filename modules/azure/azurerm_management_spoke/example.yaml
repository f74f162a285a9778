azurerm_management_spoke:
  payments:
    resource_group_name: main
    address_space: [10.1.0.0/16]
    hub_name: hub
    firewall_name: egress
