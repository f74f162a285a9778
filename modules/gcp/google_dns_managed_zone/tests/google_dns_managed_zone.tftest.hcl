mock_provider "google" {
  mock_resource "google_dns_managed_zone" {
    defaults = { id = "projects/acme/managedZones/example" }
  }
}

variables {
  name     = "example"
  dns_name = "example.com"
}

run "public_and_signed" {
  command = plan

  variables {
    visibility = "public"
  }

  assert {
    condition     = output.reference == { name = "example", dns_name = "example.com." } && google_dns_managed_zone.this.dnssec_config[0].state == "on"
    error_message = "A domain must get its last dot, and a public zone must be signed."
  }
}

run "rejects_a_private_zone_that_no_network_sees" {
  command = plan

  expect_failures = [var.networks]
}
