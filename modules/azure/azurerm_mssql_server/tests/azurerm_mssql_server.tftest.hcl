mock_provider "azurerm" {
  mock_resource "azurerm_mssql_server" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Sql/servers/main" }
  }

  mock_resource "azurerm_private_dns_zone" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/privateDnsZones/privatelink.database.windows.net" }
  }
}

variables {
  name           = "main"
  resource_group = { name = "main", location = "westeurope" }
  administrator  = { login_username = "admins", object_id = "11111111-1111-1111-1111-111111111111" }
}

run "defaults_are_private" {
  command = plan

  variables {
    databases        = { small = { sku_name = "Basic" } }
    diagnostics      = { log_analytics_workspace_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.OperationalInsights/workspaces/main" }
    private_endpoint = { subnet_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main/subnets/endpoints" }
  }

  assert {
    condition     = !azurerm_mssql_server.this.public_network_access_enabled && one(azurerm_mssql_server.this.azuread_administrator).azuread_authentication_only
    error_message = "The server must be closed to the internet, and take no passwords."
  }

  assert {
    condition     = one(azurerm_mssql_database.this["small"].short_term_retention_policy).retention_days == 7 && endswith(azurerm_monitor_diagnostic_setting.logs[0].target_resource_id, "/databases/master")
    error_message = "Backups must fit the tier, and the audit log must leave through `master`."
  }

  assert {
    condition     = azurerm_private_dns_zone.inline["sqlServer"].name == "privatelink.database.windows.net" && azurerm_private_dns_zone_virtual_network_link.inline["sqlServer"].virtual_network_id == "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main"
    error_message = "The endpoint's own zone must be linked to the subnet's network."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    databases      = { orders = { sku_name = "S1", min_capacity = 1 } }
    firewall_rules = { office = { start_ip_address = "203.0.113.7" } }
  }

  expect_failures = [var.databases, var.firewall_rules]
}
