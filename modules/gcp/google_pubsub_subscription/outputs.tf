output "id" {
  description = "ID of the subscription: projects/PROJECT/subscriptions/NAME."
  value       = google_pubsub_subscription.this.id
}

output "name" {
  description = "Name of the subscription."
  value       = google_pubsub_subscription.this.name
}
