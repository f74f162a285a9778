resource "google_pubsub_topic" "this" {
  name                       = var.name
  kms_key_name               = one(var.encryption[*].kms_key_id)
  message_retention_duration = var.retention_days == null ? null : "${var.retention_days * 86400}s"

  dynamic "message_storage_policy" {
    for_each = length(var.storage_regions) > 0 ? [var.storage_regions] : []

    content {
      allowed_persistence_regions = message_storage_policy.value
    }
  }

  labels = var.labels
}

resource "google_pubsub_topic_iam_member" "this" {
  for_each = var.iam_members

  topic  = google_pubsub_topic.this.id
  role   = each.value.role
  member = each.value.member
}
