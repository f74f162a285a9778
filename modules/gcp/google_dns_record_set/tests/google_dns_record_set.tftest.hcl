mock_provider "google" {}

variables {
  zone = { name = "example", dns_name = "example.com." }
}

run "quotes_and_splits_text" {
  command = plan

  variables {
    name    = "@"
    type    = "TXT"
    records = ["say \"hi\"", format("%0256d", 1)]
  }

  assert {
    condition     = output.fqdn == "example.com" && google_dns_record_set.this.rrdatas[0] == "\"say \\\"hi\\\"\"" && endswith(google_dns_record_set.this.rrdatas[1], "0\" \"1\"")
    error_message = "Text must be quoted, and split after 255 characters."
  }
}

run "rejects_a_repeated_domain" {
  command = plan

  variables {
    name    = "www.example.com"
    type    = "A"
    records = ["192.0.2.1"]
  }

  expect_failures = [var.name]
}
