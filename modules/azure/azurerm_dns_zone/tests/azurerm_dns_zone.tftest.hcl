mock_provider "azurerm" {}

variables {
  name           = "example.com"
  resource_group = { name = "main", location = "westeurope" }
  a_records      = { api = { records = ["203.0.113.7"] } }
}

run "makes_records" {
  command = plan

  variables {
    mx_records  = { "@" = { records = { "mail.example.com" = 10 } } }
    caa_records = { "@" = { records = [{ value = "ca.example.net" }] } }
  }

  assert {
    condition     = azurerm_dns_a_record.this["api"].ttl == 300 && one(azurerm_dns_mx_record.this["@"].record).exchange == "mail.example.com" && one(azurerm_dns_caa_record.this["@"].record).tag == "issue"
    error_message = "Each record must take its values and its defaults."
  }
}

run "rejects_bad_records" {
  command = plan

  variables {
    cname_records = { api = { record = "example.net" } }
  }

  expect_failures = [var.cname_records]
}

run "leaves_out_tags_that_azure_drops" {
  command = plan

  variables {
    tags        = { "Cost Center" = "42", Owner = "platform" }
    txt_records = { "@" = { records = ["v=spf1 -all"] } }
  }

  assert {
    condition     = azurerm_dns_txt_record.this["@"].tags == tomap({ Owner = "platform" })
    error_message = "A record must have only the tags that Azure keeps."
  }
}
