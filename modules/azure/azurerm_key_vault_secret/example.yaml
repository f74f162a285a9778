azurerm_key_vault_secret:
  payments-token:
    key_vault_name: main
    value: !secret PAYMENTS_TOKEN
    value_version: 1
