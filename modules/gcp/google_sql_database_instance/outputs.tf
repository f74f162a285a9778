output "id" {
  description = "ID of the server."
  value       = google_sql_database_instance.this.id
}

output "name" {
  description = "Name of the server."
  value       = google_sql_database_instance.this.name
}

output "connection_name" {
  description = "PROJECT:REGION:NAME, as the Cloud SQL Auth Proxy and the connectors take it."
  value       = google_sql_database_instance.this.connection_name

  # A client that starts earlier could not sign in.
  depends_on = [google_sql_database.this, google_project_iam_member.this]
}

output "private_ip_address" {
  description = "Address of the server in the network."
  value       = google_sql_database_instance.this.private_ip_address
}

output "iam_user_names" {
  description = "The name with which each of `iam_users` signs in."
  value = {
    for name, user in google_sql_user.iam :
    name => local.is_postgres || user.type == "CLOUD_IAM_GROUP" ? user.name : split("@", user.name)[0]
  }
}
