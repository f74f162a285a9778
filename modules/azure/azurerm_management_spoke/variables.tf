variable "name" {
  description = "Name of the spoke's network, its route table and its DNS links. No other spoke of the hub may have it. Changing it replaces the network."
  type        = string
  nullable    = false

  validation {
    condition     = lower(var.name) != "hub"
    error_message = "The DNS link `hub` is the hub's own: give the spoke another name."
  }
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "location" {
  description = "Region; the resource group's by default."
  type        = string
  default     = null
}

variable "address_space" {
  description = "Ranges of the network, which may not overlap the hub's or another spoke's."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.address_space) > 0 && alltrue([for range in var.address_space : try(cidrsubnet(range, 0, 0) == lower(range), false)])
    error_message = "Write `address_space` as a list of network addresses, such as [10.1.0.0/16]."
  }
}

variable "hub" {
  description = "The ID of the hub's network, and those of its zones by domain. Write `hub_name` instead for one that the repository manages."
  type = object({
    id                   = string
    private_dns_zone_ids = optional(map(string), {})
  })
  nullable = false
}

variable "hub_side_enabled" {
  description = <<-EOT
    Whether the entry also makes the hub's peering and links the hub's zones, which needs both in one subscription.
    Otherwise, write that peering and those links as entries in the hub's account.
  EOT
  type        = bool
  default     = true
  nullable    = false
}

variable "firewall" {
  description = <<-EOT
    Where the spoke's route table sends traffic that is not for this network or the hub's. Write `firewall_name` instead
    for one that the repository manages. A subnet uses the table by naming the spoke as its `route_table_name`.
  EOT
  type        = object({ ip_address = string })
  default     = null
}

variable "use_hub_gateway" {
  description = "Whether the spoke uses the hub's VPN or ExpressRoute gateway, which must exist first."
  type        = bool
  default     = false
  nullable    = false
}

variable "dns_servers" {
  description = "Addresses of DNS servers, in order; Azure's own by default."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "tags" {
  description = "Tags for the parts of the spoke."
  type        = map(string)
  default     = {}
  nullable    = false
}
