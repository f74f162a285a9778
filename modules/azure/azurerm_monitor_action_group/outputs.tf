output "id" {
  description = "ID of the group."
  value       = azurerm_monitor_action_group.this.id
}

output "name" {
  description = "Name of the group."
  value       = azurerm_monitor_action_group.this.name
}
