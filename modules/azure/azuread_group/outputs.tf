output "id" {
  description = "ID of the group, as the provider writes it."
  value       = azuread_group.this.id
}

output "name" {
  description = "Display name of the group."
  value       = azuread_group.this.display_name
}

output "principal_id" {
  description = "Object ID, to which roles are assigned."
  value       = azuread_group.this.object_id
}
