resource "google_kms_crypto_key" "this" {
  name     = var.name
  key_ring = var.key_ring
  purpose  = var.purpose

  # Google rotates only symmetric keys for encryption.
  rotation_period            = var.purpose == "ENCRYPT_DECRYPT" ? "${var.rotation_days * 86400}s" : null
  destroy_scheduled_duration = var.destroy_after_days == null ? null : "${var.destroy_after_days * 86400}s"

  version_template {
    algorithm        = var.algorithm
    protection_level = var.protection_level
  }

  labels = var.labels
}

resource "google_kms_crypto_key_iam_member" "this" {
  for_each = var.iam_members

  crypto_key_id = google_kms_crypto_key.this.id
  role          = each.value.role
  member        = each.value.member
}
