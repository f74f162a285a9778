resource "google_artifact_registry_repository" "this" {
  repository_id = var.name
  description   = var.description
  location      = var.location
  format        = var.format
  kms_key_name  = one(var.encryption[*].kms_key_id)

  # Google leaves the block out of its answer when tags may move, so writing `false` would show as a change for ever.
  dynamic "docker_config" {
    for_each = var.format == "DOCKER" && var.immutable_tags ? [true] : []

    content {
      immutable_tags = true
    }
  }

  dynamic "cleanup_policies" {
    for_each = var.delete_untagged_after_days[*]

    content {
      id     = "delete-untagged"
      action = "DELETE"

      condition {
        tag_state  = "UNTAGGED"
        older_than = "${cleanup_policies.value * 86400}s"
      }
    }
  }

  labels = var.labels
}

resource "google_artifact_registry_repository_iam_member" "this" {
  for_each = var.iam_members

  repository = google_artifact_registry_repository.this.name
  location   = var.location
  role       = each.value.role
  member     = each.value.member
}
