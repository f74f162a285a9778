output "id" {
  description = "ID of the vault."
  value       = azurerm_key_vault.this.id

  # A secret can be written only once the vault can be reached.
  depends_on = [azurerm_private_endpoint.inline]
}

output "name" {
  description = "Name of the vault."
  value       = azurerm_key_vault.this.name
}

output "vault_uri" {
  description = "URL of the vault, with a final slash."
  value       = azurerm_key_vault.this.vault_uri
}
