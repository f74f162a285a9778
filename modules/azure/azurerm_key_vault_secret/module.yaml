description: A vault's secret, whose value stays out of the state. Plans and applies need a runner that reaches the vault, and a role on its secrets.
category: security
stateful: true
references:
  key_vault_name: {module: azurerm_key_vault, output: id, input: key_vault_id}
  hub_name: {module: azurerm_management_hub, output: key_vault_id, input: key_vault_id}
