locals {
  access = [for grant in var.access : { role = grant.role, kind = split(":", grant.member)[0], who = split(":", grant.member)[1] }]
}

resource "google_bigquery_dataset" "this" {
  dataset_id                 = var.name
  description                = var.description
  location                   = var.location
  delete_contents_on_destroy = var.delete_contents_on_destroy

  default_table_expiration_ms     = var.table_expiration_days == null ? null : var.table_expiration_days * 86400000
  default_partition_expiration_ms = var.partition_expiration_days == null ? null : var.partition_expiration_days * 86400000

  # A dataset needs an owner. With no list at all, Google would also admit the project's viewers and editors.
  access {
    role          = "OWNER"
    special_group = "projectOwners"
  }

  dynamic "access" {
    for_each = local.access

    content {
      role           = access.value.role
      user_by_email  = contains(["serviceAccount", "user"], access.value.kind) ? access.value.who : null
      group_by_email = access.value.kind == "group" ? access.value.who : null
      domain         = access.value.kind == "domain" ? access.value.who : null
    }
  }

  dynamic "access" {
    for_each = var.authorized_views

    content {
      view {
        project_id = split(".", access.value)[0]
        dataset_id = split(".", access.value)[1]
        table_id   = split(".", access.value)[2]
      }
    }
  }

  dynamic "default_encryption_configuration" {
    for_each = var.encryption[*]

    content {
      kms_key_name = default_encryption_configuration.value.kms_key_id
    }
  }

  labels = var.labels
}
