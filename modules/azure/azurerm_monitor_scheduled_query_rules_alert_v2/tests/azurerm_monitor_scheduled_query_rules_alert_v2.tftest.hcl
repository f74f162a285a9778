mock_provider "azurerm" {}

variables {
  name               = "errors"
  resource_group     = { name = "main", location = "westeurope" }
  target_resource_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.OperationalInsights/workspaces/main"
  query              = "AppExceptions"
  action_group_ids   = ["/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Insights/actionGroups/on-call"]
}

run "counts_rows" {
  command = plan

  assert {
    condition     = one(azurerm_monitor_scheduled_query_rules_alert_v2.this.criteria).time_aggregation_method == "Count" && azurerm_monitor_scheduled_query_rules_alert_v2.this.auto_mitigation_enabled
    error_message = "The alert must count rows, and resolve by itself."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    frequency = "PT1H"
    measure   = { column = "DurationMs", aggregation = "Count" }
  }

  expect_failures = [var.window_size, var.measure]
}
