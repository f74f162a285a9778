mock_provider "google" {
  mock_resource "google_sql_database_instance" {
    defaults = { id = "orders" }
  }
}

variables {
  name             = "orders"
  database_version = "POSTGRES_17"
  private_network  = "projects/acme/global/networks/main"
  iam_users        = { web = { member = "serviceAccount:web@acme.iam.gserviceaccount.com" } }
}

run "private_and_recoverable" {
  command = plan

  assert {
    condition     = !google_sql_database_instance.this.settings[0].ip_configuration[0].ipv4_enabled && google_sql_database_instance.this.settings[0].backup_configuration[0].point_in_time_recovery_enabled && google_sql_database_instance.this.settings[0].deletion_protection_enabled
    error_message = "A server must be private, recoverable and protected."
  }

  assert {
    condition     = output.iam_user_names.web == "web@acme.iam" && endswith(google_project_iam_member.this["web/roles/cloudsql.instanceUser"].condition[0].expression, "/instances/orders'")
    error_message = "A service account must have its PostgreSQL name, and reach only this server."
  }
}

run "mysql_in_the_plus_edition" {
  command = plan

  variables {
    database_version = "MYSQL_8_4"
    tier             = "db-perf-optimized-N-2"
  }

  assert {
    condition     = google_sql_database_instance.this.settings[0].edition == "ENTERPRISE_PLUS" && google_sql_database_instance.this.settings[0].backup_configuration[0].binary_log_enabled && output.iam_user_names.web == "web"
    error_message = "The edition must follow the tier, and MySQL must have its own log and user names."
  }
}

run "rejects_sql_server_and_a_bare_email" {
  command = plan

  variables {
    database_version = "SQLSERVER_2022_STANDARD"
    iam_users        = { web = { member = "web@example.com" } }
  }

  expect_failures = [var.database_version, var.iam_users]
}

run "keeps_its_backups_and_holds_its_databases" {
  command = plan

  variables {
    databases = ["shop"]
  }

  assert {
    condition     = google_sql_database_instance.this.settings[0].retain_backups_on_delete && google_sql_database.this["shop"].instance == "orders" && google_sql_user.iam["web"].instance == "orders"
    error_message = "Backups must outlive the server, and its databases and users must be on it."
  }
}
