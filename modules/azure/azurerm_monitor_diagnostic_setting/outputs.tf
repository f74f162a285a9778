output "id" {
  description = "ID of the setting."
  value       = azurerm_monitor_diagnostic_setting.this.id
}

output "name" {
  description = "Name of the setting."
  value       = azurerm_monitor_diagnostic_setting.this.name
}
