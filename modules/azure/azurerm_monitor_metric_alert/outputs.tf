output "id" {
  description = "ID of the alert."
  value       = azurerm_monitor_metric_alert.this.id
}

output "name" {
  description = "Name of the alert."
  value       = azurerm_monitor_metric_alert.this.name
}
