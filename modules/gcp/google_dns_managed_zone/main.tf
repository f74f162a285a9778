resource "google_dns_managed_zone" "this" {
  name        = var.name
  dns_name    = "${trimsuffix(var.dns_name, ".")}."
  description = coalesce(var.description, var.dns_name)
  visibility  = var.visibility

  dynamic "private_visibility_config" {
    for_each = var.visibility == "private" ? [true] : []

    content {
      dynamic "networks" {
        for_each = var.networks

        content {
          network_url = networks.value
        }
      }
    }
  }

  dynamic "dnssec_config" {
    for_each = var.visibility == "public" ? [true] : []

    content {
      state = var.dnssec ? "on" : "off"
    }
  }

  labels = var.labels
}
