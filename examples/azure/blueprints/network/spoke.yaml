azurerm_virtual_network:
  spoke: {resource_group_name: network, address_space: [!var spoke_range]}

azurerm_subnet:
  nodes: {virtual_network_name: spoke, address_prefixes: [!fn {cidrsubnet: [!var spoke_range, 4, 0]}]}
  endpoints: {virtual_network_name: spoke, address_prefixes: [!fn {cidrsubnet: [!var spoke_range, 8, 16]}]}

azurerm_virtual_network_peering:
  hub-to-spoke: {virtual_network_name: hub, remote_virtual_network_name: spoke}
  spoke-to-hub: {virtual_network_name: spoke, remote_virtual_network_name: hub}
