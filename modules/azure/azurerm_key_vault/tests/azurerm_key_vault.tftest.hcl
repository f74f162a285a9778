mock_provider "azurerm" {
  mock_resource "azurerm_key_vault" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.KeyVault/vaults/main" }
  }

  mock_data "azurerm_client_config" {
    defaults = {
      tenant_id       = "11111111-1111-1111-1111-111111111111"
      subscription_id = "22222222-2222-2222-2222-222222222222"
    }
  }
}

variables {
  name           = "main"
  resource_group = { name = "main", location = "westeurope" }
}

run "defaults_are_private" {
  command = plan

  variables {
    diagnostics = { log_analytics_workspace_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.OperationalInsights/workspaces/main" }
  }

  assert {
    condition     = !azurerm_key_vault.this.public_network_access_enabled && azurerm_key_vault.this.network_acls[0].default_action == "Deny"
    error_message = "The vault must be closed to the internet."
  }

  assert {
    condition     = azurerm_key_vault.this.rbac_authorization_enabled && azurerm_key_vault.this.purge_protection_enabled && azurerm_key_vault.this.tenant_id == "11111111-1111-1111-1111-111111111111"
    error_message = "The vault must use the roles of the subscription's tenant, and resist purging."
  }

  assert {
    condition     = one(azurerm_monitor_diagnostic_setting.logs[0].enabled_log).category_group == "allLogs"
    error_message = "The audit log must reach the workspace."
  }
}

run "admits_only_listed_ranges" {
  command = plan

  variables {
    public_network_access_enabled = true
    network_acls                  = { ip_rules = ["203.0.113.0/24"] }
  }

  assert {
    condition     = azurerm_key_vault.this.network_acls[0].default_action == "Deny" && azurerm_key_vault.this.network_acls[0].ip_rules == toset(["203.0.113.0/24"])
    error_message = "A public endpoint must still deny everyone else."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    name                       = "acme--main"
    soft_delete_retention_days = 1
    network_acls               = { ip_rules = ["203.0.113.0/24"] }
  }

  expect_failures = [var.name, var.soft_delete_retention_days, var.network_acls]
}

run "rejects_an_endpoint_without_its_zone" {
  command = plan

  variables {
    private_endpoint = {
      subnet_id         = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main/subnets/endpoints"
      private_dns_zones = [{ "privatelink.azurecr.io" = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/privateDnsZones/privatelink.azurecr.io" }]
    }
  }

  expect_failures = [azurerm_private_endpoint.inline]
}
