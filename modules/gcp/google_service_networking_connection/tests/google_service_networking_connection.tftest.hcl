mock_provider "google" {}

variables {
  network = "projects/acme/global/networks/main"
  ranges  = { services = "10.0.32.0/20" }
}

run "reserves_each_range" {
  command = plan

  assert {
    condition     = google_compute_global_address.this["services"].address == "10.0.32.0" && google_compute_global_address.this["services"].prefix_length == 20 && google_service_networking_connection.this.reserved_peering_ranges == tolist(["services"])
    error_message = "Each range must be reserved, and given to the connection."
  }
}

run "rejects_a_small_range" {
  command = plan

  variables {
    ranges = { services = "10.0.32.0/28" }
  }

  expect_failures = [var.ranges]
}
