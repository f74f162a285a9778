mock_provider "azurerm" {
  mock_resource "azurerm_servicebus_namespace" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.ServiceBus/namespaces/orders" }
  }

  mock_resource "azurerm_servicebus_topic" {
    defaults = { id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.ServiceBus/namespaces/orders/topics/placed" }
  }
}

variables {
  name           = "orders"
  resource_group = { name = "main", location = "westeurope" }
}

run "defaults_are_private" {
  command = plan

  variables {
    topics = { placed = { subscriptions = { billing = {} } } }
    private_endpoint = {
      subnet_id         = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main/subnets/endpoints"
      private_dns_zones = [{ "privatelink.servicebus.windows.net" = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/privateDnsZones/privatelink.servicebus.windows.net" }]
    }
  }

  assert {
    condition     = !azurerm_servicebus_namespace.this.public_network_access_enabled && !azurerm_servicebus_namespace.this.local_auth_enabled && azurerm_servicebus_subscription.this["placed/billing"].dead_lettering_on_message_expiration
    error_message = "The namespace must be closed to the internet and to keys, and drop no message."
  }

  assert {
    condition     = length(azurerm_private_dns_zone.inline) == 0 && endswith(one(one(azurerm_private_endpoint.inline["namespace"].private_dns_zone_group).private_dns_zone_ids), "/privatelink.servicebus.windows.net")
    error_message = "An endpoint that names a zone must use it, and make none."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    sku    = "Standard"
    topics = { placed = { subscriptions = { billing = { forward_to = "invoices" } } } }
  }

  expect_failures = [var.sku, var.topics]
}
