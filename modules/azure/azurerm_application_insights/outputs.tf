output "id" {
  description = "ID of the component."
  value       = azurerm_application_insights.this.id
}

output "name" {
  description = "Name of the component."
  value       = azurerm_application_insights.this.name
}

output "app_id" {
  description = "The GUID by which queries know the component."
  value       = azurerm_application_insights.this.app_id
}

output "connection_string" {
  description = "What an app takes as `APPLICATIONINSIGHTS_CONNECTION_STRING`."
  value       = azurerm_application_insights.this.connection_string
  sensitive   = true
}
