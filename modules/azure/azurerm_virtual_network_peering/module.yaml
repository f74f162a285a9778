description: One direction of a peering. Write an entry for each, so that each side can use its own subscription.
category: network
references:
  virtual_network_name: {module: [azurerm_virtual_network, azurerm_management_hub, azurerm_management_spoke], output: id, input: virtual_network_id}
  remote_virtual_network_name: {module: [azurerm_virtual_network, azurerm_management_hub, azurerm_management_spoke], output: id, input: remote_virtual_network_id}
