mock_provider "azurerm" {
  mock_resource "azurerm_subnet" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main/subnets/AzureBastionSubnet" }
  }

  mock_resource "azurerm_public_ip" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/publicIPAddresses/main-ip" }
  }
}

variables {
  name                 = "bastion"
  resource_group       = { name = "main", location = "westeurope" }
  virtual_network_id   = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main"
  address_prefix       = "10.0.0.64/26"
  private_only_enabled = true
}

run "can_be_private" {
  command = plan

  variables {
    sku = "Premium"
  }

  assert {
    condition     = length(azurerm_public_ip.this) == 0 && !azurerm_bastion_host.this.shareable_link_enabled && azurerm_subnet.this.name == "AzureBastionSubnet"
    error_message = "A private host must have no public address and no shareable links."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    address_prefix = "10.0.0.64/27"
  }

  expect_failures = [var.address_prefix, var.private_only_enabled]
}

run "keeps_the_name_of_an_imported_address" {
  command = plan

  variables {
    private_only_enabled = false
    address_name         = "main-ip"
  }

  assert {
    condition     = azurerm_public_ip.this[0].name == "main-ip" && azurerm_bastion_host.this.name == "bastion"
    error_message = "The address must take a name of its own."
  }
}
