locals {
  # Azure drops these without a word, and every plan would add them again.
  tags = { for name, value in var.tags : name => value if !strcontains(name, " ") }
}

resource "azurerm_dns_zone" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name

  tags = local.tags
}

resource "azurerm_dns_a_record" "this" {
  for_each = var.a_records

  name                = each.key
  resource_group_name = azurerm_dns_zone.this.resource_group_name
  zone_name           = azurerm_dns_zone.this.name
  ttl                 = each.value.ttl

  records            = each.value.records
  target_resource_id = each.value.target_resource_id

  tags = local.tags
}

resource "azurerm_dns_aaaa_record" "this" {
  for_each = var.aaaa_records

  name                = each.key
  resource_group_name = azurerm_dns_zone.this.resource_group_name
  zone_name           = azurerm_dns_zone.this.name
  ttl                 = each.value.ttl

  records            = each.value.records
  target_resource_id = each.value.target_resource_id

  tags = local.tags
}

resource "azurerm_dns_cname_record" "this" {
  for_each = var.cname_records

  name                = each.key
  resource_group_name = azurerm_dns_zone.this.resource_group_name
  zone_name           = azurerm_dns_zone.this.name
  ttl                 = each.value.ttl
  record              = each.value.record

  tags = local.tags
}

resource "azurerm_dns_txt_record" "this" {
  for_each = var.txt_records

  name                = each.key
  resource_group_name = azurerm_dns_zone.this.resource_group_name
  zone_name           = azurerm_dns_zone.this.name
  ttl                 = each.value.ttl

  dynamic "record" {
    for_each = each.value.records

    content {
      value = record.value
    }
  }

  tags = local.tags
}

resource "azurerm_dns_mx_record" "this" {
  for_each = var.mx_records

  name                = each.key
  resource_group_name = azurerm_dns_zone.this.resource_group_name
  zone_name           = azurerm_dns_zone.this.name
  ttl                 = each.value.ttl

  dynamic "record" {
    for_each = each.value.records

    content {
      exchange   = record.key
      preference = record.value
    }
  }

  tags = local.tags
}

resource "azurerm_dns_caa_record" "this" {
  for_each = var.caa_records

  name                = each.key
  resource_group_name = azurerm_dns_zone.this.resource_group_name
  zone_name           = azurerm_dns_zone.this.name
  ttl                 = each.value.ttl

  dynamic "record" {
    for_each = each.value.records

    content {
      flags = record.value.flags
      tag   = record.value.tag
      value = record.value.value
    }
  }

  tags = local.tags
}

resource "azurerm_dns_ns_record" "this" {
  for_each = var.ns_records

  name                = each.key
  resource_group_name = azurerm_dns_zone.this.resource_group_name
  zone_name           = azurerm_dns_zone.this.name
  ttl                 = each.value.ttl
  records             = each.value.records

  tags = local.tags
}
