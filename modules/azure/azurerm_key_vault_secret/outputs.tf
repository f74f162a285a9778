output "id" {
  description = "URL of this version of the secret."
  value       = azurerm_key_vault_secret.this.id
}

output "name" {
  description = "Name of the secret."
  value       = azurerm_key_vault_secret.this.name
}

output "versionless_id" {
  description = "URL that always gives the latest version."
  value       = azurerm_key_vault_secret.this.versionless_id
}

output "rbac_scope_id" {
  description = "The `scope` of a role on this secret alone."
  value       = azurerm_key_vault_secret.this.resource_versionless_id
}

output "app_setting" {
  description = "A web or function app's setting that stands for the latest version."
  value       = "@Microsoft.KeyVault(SecretUri=${azurerm_key_vault_secret.this.versionless_id})"
}
