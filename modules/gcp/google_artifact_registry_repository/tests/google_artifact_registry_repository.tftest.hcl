mock_provider "google" {
  mock_resource "google_artifact_registry_repository" {
    defaults = { project = "acme" }
  }
}

variables {
  name     = "images"
  location = "europe-west1"
}

run "keeps_tags_and_images" {
  command = plan

  assert {
    condition     = google_artifact_registry_repository.this.docker_config[0].immutable_tags && length(google_artifact_registry_repository.this.cleanup_policies) == 0 && output.url == "europe-west1-docker.pkg.dev/acme/images"
    error_message = "Tags must be fixed, and nothing may be deleted unless that is asked for."
  }
}

run "rejects_deleting_packages" {
  command = plan

  variables {
    format                     = "MAVEN"
    delete_untagged_after_days = 30
  }

  expect_failures = [var.delete_untagged_after_days]
}
