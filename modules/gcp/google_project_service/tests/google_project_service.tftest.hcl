mock_provider "google" {}

variables {
  name = "run"
}

run "completes_the_name_and_never_disables" {
  command = plan

  assert {
    condition     = google_project_service.this.service == "run.googleapis.com" && !google_project_service.this.disable_on_destroy
    error_message = "A short name must be completed, and the API must outlive the entry."
  }
}

run "rejects_a_title" {
  command = plan

  variables {
    name = "Cloud Run"
  }

  expect_failures = [var.name]
}
