mock_provider "azurerm" {
  mock_resource "azurerm_eventhub_namespace" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.EventHub/namespaces/clicks" }
  }
}

variables {
  name           = "clicks"
  resource_group = { name = "main", location = "westeurope" }
}

run "defaults_are_private" {
  command = plan

  variables {
    event_hubs = { views = { consumer_groups = ["analytics"] } }
  }

  assert {
    condition     = !azurerm_eventhub_namespace.this.public_network_access_enabled && !one(azurerm_eventhub_namespace.this.network_rulesets).public_network_access_enabled && !azurerm_eventhub_namespace.this.local_authentication_enabled
    error_message = "The namespace and its rules must be closed to the internet and to keys."
  }

  assert {
    condition     = azurerm_eventhub_consumer_group.this["views/analytics"].eventhub_name == "views"
    error_message = "A consumer group must belong to its event hub."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    event_hubs = { views = { retention_in_days = 30 } }
    ip_rules   = ["203.0.113.0/24"]
  }

  expect_failures = [var.event_hubs, var.ip_rules]
}
