output "id" {
  description = "ID of the namespace."
  value       = azurerm_eventhub_namespace.this.id
}

output "name" {
  description = "Name of the namespace."
  value       = azurerm_eventhub_namespace.this.name
}

output "hostname" {
  description = "Host name that clients take as the fully qualified namespace, in Azure's public cloud."
  value       = "${azurerm_eventhub_namespace.this.name}.servicebus.windows.net"
}

output "event_hub_ids" {
  description = "IDs of the event hubs, by name, for a role's `scope`."
  value       = { for name, hub in azurerm_eventhub.this : name => hub.id }
}
