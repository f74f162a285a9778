locals {
  domain = "${trimsuffix(var.zone.dns_name, ".")}."

  # Cloud DNS splits unquoted text at each space, and refuses a string of more than 255 characters.
  texts = [
    for text in var.records : startswith(text, "\"") ? text : join(" ", [
      for part in regexall(".{1,255}", text) : "\"${replace(replace(part, "\\", "\\\\"), "\"", "\\\"")}\""
    ])
  ]
}

resource "google_dns_record_set" "this" {
  managed_zone = var.zone.name
  name         = var.name == "@" ? local.domain : "${var.name}.${local.domain}"
  type         = var.type
  ttl          = var.ttl
  rrdatas      = var.type == "TXT" ? local.texts : var.records
}
