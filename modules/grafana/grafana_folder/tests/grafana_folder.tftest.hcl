mock_provider "grafana" {}

variables {
  name = "shop"
}

run "guards_its_contents" {
  command = plan

  variables {
    permissions = { everyone = { role = "Viewer", permission = "View" } }
  }

  assert {
    condition     = grafana_folder.this.prevent_destroy_if_not_empty && grafana_folder.this.title == "shop" && one(grafana_folder_permission.this[0].permissions).role == "Viewer"
    error_message = "A folder must guard its dashboards, and have only the listed grants."
  }
}

run "rejects_a_title_and_a_grant_to_nobody" {
  command = plan

  variables {
    name        = "Web shop"
    permissions = { nobody = { permission = "View" } }
  }

  expect_failures = [var.name, var.permissions]
}
