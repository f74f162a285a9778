mock_provider "google" {}

variables {
  name     = "data"
  key_ring = "projects/acme/locations/europe-west1/keyRings/main"
}

run "rotates" {
  command = plan

  assert {
    condition     = google_kms_crypto_key.this.rotation_period == "7776000s"
    error_message = "A key must rotate every 90 days."
  }
}

run "rejects_signing_without_an_algorithm" {
  command = plan

  variables {
    purpose = "ASYMMETRIC_SIGN"
  }

  expect_failures = [var.algorithm]
}
