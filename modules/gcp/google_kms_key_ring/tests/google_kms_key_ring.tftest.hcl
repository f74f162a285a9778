mock_provider "google" {
  mock_resource "google_kms_key_ring" {
    defaults = { id = "projects/acme/locations/europe-west1/keyRings/main" }
  }
}

variables {
  name     = "main"
  location = "europe-west1"
}

run "grants_on_the_ring" {
  command = plan

  variables {
    iam_members = { audit = { role = "roles/cloudkms.viewer", member = "group:audit@example.com" } }
  }

  assert {
    condition     = google_kms_key_ring_iam_member.this["audit"].key_ring_id == output.id
    error_message = "A grant must be keyed by its name and apply to this ring."
  }
}

run "rejects_a_dot" {
  command = plan

  variables {
    name = "main.keys"
  }

  expect_failures = [var.name]
}
