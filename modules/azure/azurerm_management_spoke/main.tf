data "azurerm_client_config" "current" {}

locals {
  location    = coalesce(var.location, var.resource_group.location)
  hub_network = split("/", var.hub.id)
}

resource "azurerm_virtual_network" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = local.location

  address_space = var.address_space
  dns_servers   = var.dns_servers

  tags = var.tags
}

resource "azurerm_virtual_network_peering" "from_hub" {
  count = var.hub_side_enabled ? 1 : 0

  name                      = "to-${var.name}"
  resource_group_name       = local.hub_network[4]
  virtual_network_name      = local.hub_network[8]
  remote_virtual_network_id = azurerm_virtual_network.this.id

  allow_gateway_transit = var.use_hub_gateway

  # A peering learns of a new range only when it is synced.
  triggers = { remote_address_space = join(",", var.address_space) }

  lifecycle {
    precondition {
      condition     = lower(local.hub_network[2]) == lower(data.azurerm_client_config.current.subscription_id)
      error_message = "The hub is in another subscription. Write `hub_side_enabled: false`, and add the hub's peering and DNS links in its own account."
    }
  }
}

resource "azurerm_virtual_network_peering" "to_hub" {
  name                      = "to-hub"
  resource_group_name       = var.resource_group.name
  virtual_network_name      = azurerm_virtual_network.this.name
  remote_virtual_network_id = var.hub.id

  # The hub's firewall forwards what other spokes send.
  allow_forwarded_traffic = true
  use_remote_gateways     = var.use_hub_gateway

  depends_on = [azurerm_virtual_network_peering.from_hub]
}

resource "azurerm_private_dns_zone_virtual_network_link" "hub" {
  for_each = { for domain, id in var.hub.private_dns_zone_ids : domain => id if var.hub_side_enabled }

  name                  = var.name
  resource_group_name   = split("/", each.value)[4]
  private_dns_zone_name = each.key
  virtual_network_id    = azurerm_virtual_network.this.id

  tags = var.tags

  # Its precondition keeps these links out of the wrong subscription too.
  depends_on = [azurerm_virtual_network_peering.from_hub]
}

resource "azurerm_route_table" "subnets" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = local.location

  # A route learnt from a gateway would pass the firewall by.
  bgp_route_propagation_enabled = var.firewall == null

  tags = var.tags
}

resource "azurerm_route" "firewall" {
  count = var.firewall == null ? 0 : 1

  name                = "firewall"
  resource_group_name = var.resource_group.name
  route_table_name    = azurerm_route_table.subnets.name

  address_prefix         = "0.0.0.0/0"
  next_hop_type          = "VirtualAppliance"
  next_hop_in_ip_address = var.firewall.ip_address
}
