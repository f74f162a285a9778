output "id" {
  description = "ID of the instance."
  value       = azurerm_managed_redis.this.id
}

output "name" {
  description = "Name of the instance."
  value       = azurerm_managed_redis.this.name
}

output "hostname" {
  description = "Host name to connect to."
  value       = azurerm_managed_redis.this.hostname
}

output "port" {
  description = "Port to connect to, with TLS."
  value       = one(azurerm_managed_redis.this.default_database[*].port)
}
