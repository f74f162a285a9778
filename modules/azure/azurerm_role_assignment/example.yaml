azurerm_role_assignment:
  app-reads-secrets:
    identity_name: app
    scope_name: azurerm_key_vault.main
    role_definition_name: Key Vault Secrets User
  platform-reads-all:
    group_name: Platform Engineers
    subscription: true
    role_definition_name: Reader
  admins-read-billing:
    entra_group_name: database-admins
    scope_name: billing
    role_definition_name: Reader
