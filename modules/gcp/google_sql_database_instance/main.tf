locals {
  is_postgres = startswith(var.database_version, "POSTGRES")

  default_flags = local.is_postgres ? {
    "cloudsql.iam_authentication" = "on"
    log_checkpoints               = "on"
    log_connections               = "on"
    log_disconnections            = "on"
    log_lock_waits                = "on"
    log_temp_files                = "0"
    } : {
    cloudsql_iam_authentication = "on"
    local_infile                = "off"
  }

  # Unlike the name, the ID is unknown while the server is replaced, so its databases and users are made again too.
  instance = basename(google_sql_database_instance.this.id)

  user_types = { serviceAccount = "CLOUD_IAM_SERVICE_ACCOUNT", user = "CLOUD_IAM_USER", group = "CLOUD_IAM_GROUP" }
  emails     = { for name, user in var.iam_users : name => split(":", user.member)[1] }

  # One role opens a connection through the proxy or a connector, and the other signs in.
  grants = merge([
    for name, user in var.iam_users : {
      for role in ["roles/cloudsql.client", "roles/cloudsql.instanceUser"] : "${name}/${role}" => { role = role, member = user.member }
    }
  ]...)
}

resource "google_sql_database_instance" "this" {
  name                = var.name
  region              = var.region
  database_version    = var.database_version
  encryption_key_name = one(var.encryption[*].kms_key_id)
  deletion_protection = var.deletion_protection

  settings {
    tier = var.tier
    # Google's default edition depends on the version, and each edition refuses the other's tiers.
    edition                     = can(regex("^db-(perf-optimized|c4a)-", var.tier)) ? "ENTERPRISE_PLUS" : "ENTERPRISE"
    availability_type           = var.availability_type
    deletion_protection_enabled = var.deletion_protection
    retain_backups_on_delete    = true

    disk_size             = var.initial_disk_size
    disk_autoresize       = true
    disk_autoresize_limit = var.disk_autoresize_limit

    ip_configuration {
      ipv4_enabled    = false
      private_network = var.private_network
      ssl_mode        = var.ssl_mode
    }

    backup_configuration {
      enabled                        = true
      start_time                     = var.backup.start_time
      location                       = var.backup.location
      point_in_time_recovery_enabled = local.is_postgres ? true : null
      binary_log_enabled             = local.is_postgres ? null : true
      transaction_log_retention_days = 7

      backup_retention_settings {
        retained_backups = var.backup.days
      }
    }

    maintenance_window {
      day          = var.maintenance_window.day
      hour         = var.maintenance_window.hour
      update_track = "stable"
    }

    dynamic "database_flags" {
      for_each = merge(local.default_flags, var.database_flags)

      content {
        name  = database_flags.key
        value = database_flags.value
      }
    }

    user_labels = var.labels
  }

  lifecycle {
    # The disk grows by itself.
    ignore_changes = [settings[0].disk_size]
  }
}

resource "google_sql_database" "this" {
  for_each = var.databases

  name     = each.key
  instance = local.instance

  # Databases then go first in a destroy: PostgreSQL cannot drop a user who still owns tables.
  depends_on = [google_sql_user.iam, google_sql_user.password]
}

resource "google_sql_user" "iam" {
  for_each = var.iam_users

  name           = local.is_postgres ? trimsuffix(local.emails[each.key], ".gserviceaccount.com") : local.emails[each.key]
  instance       = local.instance
  type           = local.user_types[split(":", each.value.member)[0]]
  database_roles = each.value.database_roles
}

resource "google_sql_user" "password" {
  for_each = toset(nonsensitive(keys(var.password_users)))

  name                = each.key
  instance            = local.instance
  host                = local.is_postgres ? null : "%"
  password_wo         = var.password_users[each.key].password
  password_wo_version = nonsensitive(var.password_users[each.key].password_version)
}

resource "google_project_iam_member" "this" {
  for_each = local.grants

  project = google_sql_database_instance.this.project
  role    = each.value.role
  member  = each.value.member

  # A server has no policy of its own.
  condition {
    title      = "Cloud SQL ${var.name}"
    expression = "resource.service == 'sqladmin.googleapis.com' && resource.name == 'projects/${google_sql_database_instance.this.project}/instances/${var.name}'"
  }
}
