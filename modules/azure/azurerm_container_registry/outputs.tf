output "id" {
  description = "ID of the registry."
  value       = azurerm_container_registry.this.id

  # What waits for its role on the registry then also finds it reachable.
  depends_on = [azurerm_private_endpoint.inline]
}

output "name" {
  description = "Name of the registry."
  value       = azurerm_container_registry.this.name
}

output "login_server" {
  description = "Host name that image names start with."
  value       = azurerm_container_registry.this.login_server
}

output "url" {
  description = "URL of the registry."
  value       = "https://${azurerm_container_registry.this.login_server}"
}

output "principal_id" {
  description = "Object ID of the system-assigned identity, if there is one."
  value       = one(azurerm_container_registry.this.identity[*].principal_id)
}
