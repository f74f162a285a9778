output "id" {
  description = "ID of the account."
  value       = azurerm_cosmosdb_account.this.id
}

output "name" {
  description = "Name of the account."
  value       = azurerm_cosmosdb_account.this.name
}

output "endpoint" {
  description = "URL to connect to."
  value       = azurerm_cosmosdb_account.this.endpoint
}
