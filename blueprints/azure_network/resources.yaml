x-part: &part {name: !sub "${prefix}-network", resource_group_name: network}

azurerm_resource_group:
  network: {name: !sub "${prefix}-network", location: !var location}

azurerm_virtual_network:
  main: {<<: *part, address_space: [!var cidr]}

azurerm_public_ip:
  outbound: *part

azurerm_nat_gateway:
  main: {<<: *part, public_ip_names: {primary: outbound}}

azurerm_network_security_group:
  main: {<<: *part, security_rules: !var security_rules}

azurerm_subnet:
  endpoints:
    virtual_network_name: main
    address_prefixes: [!fn {cidrsubnet: [!var cidr, 4, 0]}]
    network_security_group_name: main
  app:
    virtual_network_name: main
    address_prefixes: [!fn {cidrsubnet: [!var cidr, 4, 1]}]
    network_security_group_name: main
    nat_gateway_name: main

azurerm_private_dns_zone:
  private:
    for_each: !var private_dns_zones
    name: !var each.value
    resource_group_name: network
    virtual_network_links:
      main: {virtual_network_name: main, resolution_policy: NxDomainRedirect}

azurerm_log_analytics_workspace:
  main: {name: !sub "${prefix}-logs", resource_group_name: network}

outputs:
  virtual_network_id: !ref azurerm_virtual_network.main.id
  app_subnet_id: !ref azurerm_subnet.app.id
  endpoints_subnet_id: !ref azurerm_subnet.endpoints.id
  outbound_ip_address: !ref azurerm_public_ip.outbound.ip_address
