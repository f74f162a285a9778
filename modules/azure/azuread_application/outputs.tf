output "id" {
  description = "ID of the application, as the provider writes it."
  value       = azuread_application.this.id
}

output "name" {
  description = "Display name of the application."
  value       = azuread_application.this.display_name
}

output "client_id" {
  description = "Client ID, with which it signs in."
  value       = azuread_application.this.client_id
}

output "principal_id" {
  description = "Object ID of its service principal, to which roles are assigned."
  value       = azuread_service_principal.this.object_id
}

output "app_role_ids" {
  description = "IDs of its roles, by name."
  value       = azuread_application.this.app_role_ids
}

output "scope_ids" {
  description = "IDs of its scopes, by name."
  value       = azuread_application.this.oauth2_permission_scope_ids
}
