mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = { subscription_id = "22222222-2222-2222-2222-222222222222" }
  }
}

variables {
  name                       = "audit"
  log_analytics_workspace_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.OperationalInsights/workspaces/main"
}

run "sends_all_logs" {
  command = plan

  variables {
    target_resource_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Network/virtualNetworks/main"
  }

  assert {
    condition     = one(azurerm_monitor_diagnostic_setting.this.enabled_log).category_group == "allLogs"
    error_message = "A resource must send all its logs by default."
  }
}

run "sends_the_activity_log" {
  command = plan

  variables {
    subscription = true
  }

  assert {
    condition     = azurerm_monitor_diagnostic_setting.this.target_resource_id == "/subscriptions/22222222-2222-2222-2222-222222222222" && length(azurerm_monitor_diagnostic_setting.this.enabled_log) == 8
    error_message = "A subscription must send each category of its activity log."
  }
}

run "rejects_a_setting_with_no_ends" {
  command = plan

  variables {
    log_analytics_workspace_id = null
  }

  expect_failures = [var.target_resource_id, var.log_analytics_workspace_id]
}

run "rejects_logs_of_a_resource_that_has_none" {
  command = plan

  variables {
    target_resource_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Storage/storageAccounts/main"
  }

  expect_failures = [var.log_categories]
}
