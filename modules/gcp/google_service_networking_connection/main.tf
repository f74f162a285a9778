resource "google_compute_global_address" "this" {
  for_each = var.ranges

  name          = each.key
  network       = var.network
  purpose       = "VPC_PEERING"
  address_type  = "INTERNAL"
  address       = split("/", each.value)[0]
  prefix_length = split("/", each.value)[1]

  labels = var.labels
}

resource "google_service_networking_connection" "this" {
  network                 = var.network
  service                 = "servicenetworking.googleapis.com"
  reserved_peering_ranges = [for range in google_compute_global_address.this : range.name]
}
