mock_provider "grafana" {}

variables {
  name = "orders"
}

run "takes_an_export" {
  command = plan

  variables {
    config_json = "{\"id\": 7, \"uid\": \"x1\", \"version\": 3, \"title\": \"Orders\"}"
  }

  assert {
    condition     = jsondecode(grafana_dashboard.this.config_json) == { title = "Orders", uid = "orders" } && !grafana_dashboard.this.overwrite
    error_message = "A dashboard must take its UID from its name, drop another server's numbers, and overwrite nothing."
  }
}

run "rejects_an_export_for_sharing" {
  command = plan

  variables {
    config_json = "{\"title\": \"Orders\", \"__inputs\": [{\"name\": \"DS_PROMETHEUS\"}]}"
  }

  expect_failures = [var.config_json]
}
