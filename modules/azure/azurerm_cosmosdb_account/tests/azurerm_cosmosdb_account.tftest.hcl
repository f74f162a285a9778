mock_provider "azurerm" {
  mock_resource "azurerm_cosmosdb_account" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.DocumentDB/databaseAccounts/main" }
  }
}

variables {
  name           = "main"
  resource_group = { name = "main", location = "westeurope" }
  databases      = { shop = { max_throughput = 1000, containers = { carts = { partition_key_paths = ["/tenant", "/customer"] } } } }
}

run "defaults_are_private" {
  command = plan

  variables {
    replica_locations = ["northeurope"]
    data_roles        = { app = { principal_id = "11111111-1111-1111-1111-111111111111", database = "shop" } }
  }

  assert {
    condition     = !azurerm_cosmosdb_account.this.public_network_access_enabled && azurerm_cosmosdb_account.this.local_authentication_disabled && azurerm_cosmosdb_account.this.automatic_failover_enabled
    error_message = "The account must be closed to the internet and to keys, and fail over to its replica."
  }

  assert {
    condition     = azurerm_cosmosdb_sql_container.this["shop/carts"].partition_key_kind == "MultiHash"
    error_message = "Several paths must make a hierarchical key."
  }

  assert {
    condition     = endswith(azurerm_cosmosdb_sql_role_assignment.this["app"].scope, "/main/dbs/shop") && endswith(azurerm_cosmosdb_sql_role_assignment.this["app"].role_definition_id, "0001")
    error_message = "A role must only read, and only its database."
  }
}

run "rejects_what_serverless_lacks" {
  command = plan

  variables {
    serverless        = true
    replica_locations = ["northeurope"]
  }

  expect_failures = [var.replica_locations, var.databases]
}
