# The `private_endpoint` input. Each service that has one links to this file, and sets `local.private_link` to its `id`
# and its `zones`: the domain of the DNS zone for each of its subresources. The first subresource by name is the default.

variable "private_endpoint" {
  description = <<-EOT
    A private address for the service in the subnet `subnet_name`. The entry also makes the service's DNS zone and links
    it to that network, unless `private_dns_zone_names` names zones or a hub that have it. A network takes one zone of
    each name, so services of one kind in one network must share theirs. `location` is the network's region, if that is
    not the service's. `subresource_names` chooses among a storage account's services, and is `[blob]` by default.
  EOT
  type = object({
    subnet_id         = string
    private_dns_zones = optional(list(map(string)), [])
    subresource_names = optional(set(string))
    location          = optional(string)
  })
  default = null
}

locals {
  # Each of these has a subresource as its key, and the domain of that subresource's zone as its value.
  endpoints = merge([
    for endpoint in var.private_endpoint[*] : {
      for name in coalesce(endpoint.subresource_names, toset([keys(local.private_link.zones)[0]])) :
      name => lookup(local.private_link.zones, name, null)
    }
  ]...)
  own_zones = { for name, domain in local.endpoints : name => domain if length(local.named_zones) == 0 && contains(keys(local.private_link.zones), name) }

  named_zones = flatten(var.private_endpoint[*].private_dns_zones)
  zone_ids    = merge(concat(local.named_zones, [for name, zone in azurerm_private_dns_zone.inline : { (local.own_zones[name]) = zone.id }])...)

  # An endpoint's name has at most 64 characters, and the longest subresource has 19. The hash keeps long names apart.
  endpoint_prefix = length(var.name) <= 44 ? var.name : "${substr(var.name, 0, 35)}-${substr(sha256(var.name), 0, 8)}"
}

resource "azurerm_private_dns_zone" "inline" {
  for_each = local.own_zones

  name                = each.value
  resource_group_name = var.resource_group.name

  tags = var.tags
}

# The link has the service's name, so that Azure refuses a second service that makes the same zone.
resource "azurerm_private_dns_zone_virtual_network_link" "inline" {
  for_each = local.own_zones

  name                  = var.name
  resource_group_name   = var.resource_group.name
  private_dns_zone_name = azurerm_private_dns_zone.inline[each.key].name
  virtual_network_id    = join("/", slice(split("/", var.private_endpoint.subnet_id), 0, 9))

  # Other services of this kind, which the zone does not hold, still resolve to their public addresses.
  resolution_policy = "NxDomainRedirect"

  tags = var.tags
}

resource "azurerm_private_endpoint" "inline" {
  for_each = local.endpoints

  name                = "${local.endpoint_prefix}-${each.key}"
  resource_group_name = var.resource_group.name
  location            = coalesce(var.private_endpoint.location, var.location, var.resource_group.location)

  subnet_id                     = var.private_endpoint.subnet_id
  custom_network_interface_name = "${local.endpoint_prefix}-${each.key}-nic"

  private_service_connection {
    name                           = "${local.endpoint_prefix}-${each.key}"
    private_connection_resource_id = local.private_link.id
    subresource_names              = [each.key]
    is_manual_connection           = false
  }

  private_dns_zone_group {
    name                 = "default"
    private_dns_zone_ids = [local.zone_ids[each.value]]
  }

  tags = var.tags

  depends_on = [azurerm_private_dns_zone_virtual_network_link.inline]

  lifecycle {
    precondition {
      condition     = each.value != null
      error_message = "This service has no subresource `${each.key}`. In `subresource_names`, write only: ${join(", ", keys(local.private_link.zones))}."
    }

    precondition {
      condition     = each.value == null ? true : contains(keys(local.zone_ids), each.value)
      error_message = "The endpoint needs the zone `${coalesce(each.value, each.key)}`. Name that zone in `private_dns_zone_names`, or add it to the hub's `private_dns_zones`."
    }
  }
}
