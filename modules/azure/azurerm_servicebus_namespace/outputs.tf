output "id" {
  description = "ID of the namespace."
  value       = azurerm_servicebus_namespace.this.id
}

output "name" {
  description = "Name of the namespace."
  value       = azurerm_servicebus_namespace.this.name
}

output "endpoint" {
  description = "URL of the namespace."
  value       = azurerm_servicebus_namespace.this.endpoint
}

output "hostname" {
  description = "Host name that clients take as the fully qualified namespace."
  value       = try(regex("//([^:/]+)", azurerm_servicebus_namespace.this.endpoint)[0], null)
}

output "queue_ids" {
  description = "IDs of the queues, by name, for a role's `scope`."
  value       = { for name, queue in azurerm_servicebus_queue.this : name => queue.id }
}

output "topic_ids" {
  description = "IDs of the topics, by name."
  value       = { for name, topic in azurerm_servicebus_topic.this : name => topic.id }
}

output "subscription_ids" {
  description = "IDs of the subscriptions, by `TOPIC/NAME`."
  value       = { for name, subscription in azurerm_servicebus_subscription.this : name => subscription.id }
}
