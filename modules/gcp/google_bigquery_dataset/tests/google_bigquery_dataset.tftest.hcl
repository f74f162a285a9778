mock_provider "google" {}

variables {
  name     = "analytics"
  location = "EU"
}

run "shared_only_as_listed" {
  command = plan

  variables {
    access = { analysts = { role = "READER", member = "group:analysts@example.com" } }
  }

  assert {
    condition     = toset([for it in google_bigquery_dataset.this.access : "${it.role} ${coalesce(it.group_by_email, it.special_group)}"]) == toset(["OWNER projectOwners", "READER analysts@example.com"])
    error_message = "Only the project's owners and the listed members may have access."
  }
}

run "rejects_a_hyphen_and_everyone" {
  command = plan

  variables {
    name   = "web-analytics"
    access = { world = { role = "READER", member = "allUsers" } }
  }

  expect_failures = [var.name, var.access]
}
