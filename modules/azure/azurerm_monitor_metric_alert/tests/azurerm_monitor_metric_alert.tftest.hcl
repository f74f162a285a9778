mock_provider "azurerm" {}

variables {
  name               = "cpu"
  resource_group     = { name = "main", location = "westeurope" }
  target_resource_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Sql/servers/main/databases/orders"
  metric_name        = "cpu_percent"
  threshold          = 80
  action_group_ids   = ["/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.Insights/actionGroups/on-call"]
}

run "finds_the_namespace" {
  command = plan

  assert {
    condition     = one(azurerm_monitor_metric_alert.this.criteria).metric_namespace == "Microsoft.Sql/servers/databases" && length(azurerm_monitor_metric_alert.this.action) == 1
    error_message = "The namespace must be the target's type, and the group must be told."
  }
}

run "rejects_a_window_shorter_than_its_frequency" {
  command = plan

  variables {
    frequency = "PT1H"
  }

  expect_failures = [var.window_size]
}
