mock_provider "azurerm" {}

variables {
  name         = "token"
  key_vault_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main/providers/Microsoft.KeyVault/vaults/main"
  value        = "placeholder"
}

run "keeps_the_value_out_of_the_state" {
  command = plan

  assert {
    condition     = azurerm_key_vault_secret.this.value == null && azurerm_key_vault_secret.this.value_wo_version == 1
    error_message = "The value must be write-only."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    name            = "api_token"
    expiration_date = "2030-01-31T00:00:00+01:00"
  }

  expect_failures = [var.name, var.expiration_date]
}
