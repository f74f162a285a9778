resource "google_kms_key_ring" "this" {
  name     = var.name
  location = var.location
}

resource "google_kms_key_ring_iam_member" "this" {
  for_each = var.iam_members

  key_ring_id = google_kms_key_ring.this.id
  role        = each.value.role
  member      = each.value.member
}
