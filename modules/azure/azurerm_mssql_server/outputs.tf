output "id" {
  description = "ID of the server."
  value       = azurerm_mssql_server.this.id
}

output "name" {
  description = "Name of the server."
  value       = azurerm_mssql_server.this.name
}

output "fqdn" {
  description = "Host name to connect to."
  value       = azurerm_mssql_server.this.fully_qualified_domain_name
}

output "database_ids" {
  description = "IDs of the databases, by name."
  value       = { for name, database in azurerm_mssql_database.this : name => database.id }
}

output "principal_id" {
  description = "Object ID of the server's own identity."
  value       = one(azurerm_mssql_server.this.identity[*].principal_id)
}
