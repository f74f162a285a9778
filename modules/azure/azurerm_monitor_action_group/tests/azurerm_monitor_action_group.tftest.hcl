mock_provider "azurerm" {}

variables {
  name           = "platform-on-call"
  resource_group = { name = "main", location = "westeurope" }
  emails         = { platform = "platform@example.com" }
}

run "tells_each_receiver" {
  command = plan

  variables {
    webhooks = { pager = "https://pager.example.com/token" }
  }

  assert {
    condition     = azurerm_monitor_action_group.this.short_name == "platform-on-" && one(azurerm_monitor_action_group.this.email_receiver).name == "platform"
    error_message = "The short name must fit, and a receiver must be called by its key."
  }

  assert {
    condition     = one(azurerm_monitor_action_group.this.webhook_receiver).use_common_alert_schema
    error_message = "A webhook must get the common schema."
  }
}

run "rejects_a_name_used_twice" {
  command = plan

  variables {
    webhooks = { platform = "https://pager.example.com" }
  }

  expect_failures = [var.emails]
}
