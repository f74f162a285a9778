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

  # A new value replaces this resource, old one first. Disabling that would break `latest` until the new one is made, and
  # `create_before_destroy` would spread to the secret and to whatever its value refers to.
  deletion_policy = "ABANDON"
}

resource "google_secret_manager_secret_iam_member" "this" {
  for_each = var.iam_members

  secret_id = google_secret_manager_secret.this.id
  role      = each.value.role
  member    = each.value.member
}
