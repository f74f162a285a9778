resource "google_secret_manager_secret" "this" {
  secret_id = var.name

  replication {
    dynamic "auto" {
      for_each = length(var.replicas) == 0 ? [true] : []

      content {}
    }

    dynamic "user_managed" {
      for_each = length(var.replicas) == 0 ? [] : [true]

      content {
        dynamic "replicas" {
          for_each = var.replicas

          content {
            location = replicas.key

            dynamic "customer_managed_encryption" {
              for_each = replicas.value.encryption[*]

              content {
                kms_key_name = customer_managed_encryption.value.kms_key_id
              }
            }
          }
        }
      }
    }
  }

  labels = var.labels
}

# With a write-only value, the provider does not read the secret back, so the plan identity needs no access to it.
resource "google_secret_manager_secret_version" "this" {
  count = var.secret_data_version == null ? 0 : 1

  secret                 = google_secret_manager_secret.this.id
  secret_data_wo         = var.secret_data
  secret_data_wo_version = var.secret_data_version

  # An earlier value can then be enabled again.
  deletion_policy = "DISABLE"

  lifecycle {
    # Otherwise `latest` would be a disabled version for a moment.
    create_before_destroy = true
  }
}

resource "google_secret_manager_secret_iam_member" "this" {
  for_each = var.iam_members

  secret_id = google_secret_manager_secret.this.id
  role      = each.value.role
  member    = each.value.member
}
