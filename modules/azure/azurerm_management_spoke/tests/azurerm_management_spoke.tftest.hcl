mock_provider "azurerm" {
  mock_resource "azurerm_virtual_network" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/payments" }
  }

  mock_data "azurerm_client_config" {
    defaults = { subscription_id = "00000000-0000-0000-0000-000000000000" }
  }
}

variables {
  name           = "payments"
  resource_group = { name = "main", location = "westeurope" }
  address_space  = ["10.1.0.0/16"]
}

run "joins_the_hub" {
  command = plan

  variables {
    firewall = { ip_address = "10.100.0.4" }
    hub = {
      id                   = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub"
      private_dns_zone_ids = { "privatelink.vaultcore.azure.net" = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.vaultcore.azure.net" }
    }
  }

  assert {
    condition     = azurerm_virtual_network_peering.from_hub[0].resource_group_name == "hub" && azurerm_private_dns_zone_virtual_network_link.hub["privatelink.vaultcore.azure.net"].resource_group_name == "hub"
    error_message = "The hub's side must be made in the hub's group."
  }

  assert {
    condition     = azurerm_route.firewall[0].next_hop_in_ip_address == "10.100.0.4" && !azurerm_route_table.subnets.bgp_route_propagation_enabled
    error_message = "No route may pass the firewall by."
  }
}

run "rejects_a_hub_in_another_subscription" {
  command = plan

  variables {
    hub = { id = "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub" }
  }

  expect_failures = [azurerm_virtual_network_peering.from_hub]
}
