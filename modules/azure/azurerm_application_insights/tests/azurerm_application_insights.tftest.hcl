mock_provider "azurerm" {}

variables {
  name                       = "shop"
  resource_group             = { name = "main", location = "westeurope" }
  log_analytics_workspace_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.OperationalInsights/workspaces/main"
}

run "defaults_need_an_identity" {
  command = plan

  assert {
    condition     = azurerm_application_insights.this.local_authentication_disabled && azurerm_application_insights.this.workspace_id == var.log_analytics_workspace_id
    error_message = "Telemetry must come from Entra identities, and go to the workspace."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    retention_in_days   = 45
    sampling_percentage = 0
  }

  expect_failures = [var.retention_in_days, var.sampling_percentage]
}
