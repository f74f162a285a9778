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

run "a_serverless_database_gets_a_minimum" {
  command = plan

  variables {
    databases = {
      small = { sku_name = "GP_S_Gen5_2" }
      large = { sku_name = "GP_S_Gen5_16", auto_pause_delay_in_minutes = 60 }
      warm  = { sku_name = "GP_S_Gen5_4", min_capacity = 2 }
    }
  }

  assert {
    condition     = { for name, database in azurerm_mssql_database.this : name => [database.min_capacity, database.auto_pause_delay_in_minutes] } == { small = [0.5, -1], large = [2, 60], warm = [2, -1] }
    error_message = "A serverless database must have a minimum that its size allows, and pause only if asked."
  }
}

run "rejects_long_term_backups_of_a_database_that_pauses" {
  command = plan

  variables {
    databases = { orders = { sku_name = "GP_S_Gen5_2", auto_pause_delay_in_minutes = 60, long_term_retention = { monthly = "P12M" } } }
  }

  expect_failures = [var.databases]
}

run "long_names_keep_their_endpoints_apart" {
  command = plan

  variables {
    name             = "acme-payments-reconciliation-production-westeurope-01"
    private_endpoint = { subnet_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main/subnets/endpoints" }
  }

  assert {
    condition     = azurerm_private_endpoint.inline["sqlServer"].name == "acme-payments-reconciliation-produc-e03755b8-sqlServer"
    error_message = "An endpoint's name must depend on all of the service's, and never change."
  }
}
