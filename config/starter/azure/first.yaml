# A first stack. `yiac modules` lists what else you can declare.
azurerm_resource_group:
  network:
    name: !sub "{{name}}-${yiac.env}-network"
    location: {{region}}

azurerm_virtual_network:
  main:
    resource_group_name: network
    address_space: [!var cidr]
