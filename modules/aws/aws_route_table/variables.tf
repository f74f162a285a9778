variable "name" {
  description = "Name of the table, which becomes its `Name` tag."
  type        = string
  nullable    = false
}

variable "vpc_id" {
  description = "ID of the VPC. Write `vpc_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "routes" {
  description = <<-EOT
    Routes, keyed by name. Each has one destination and one target. Write `gateway_name`, `nat_gateway_name` or
    `peering_name` for a target that the repository manages.
  EOT
  type = map(object({
    destination_cidr_block      = optional(string)
    destination_ipv6_cidr_block = optional(string)
    destination_prefix_list_id  = optional(string)
    gateway_id                  = optional(string)
    nat_gateway_id              = optional(string)
    egress_only_gateway_id      = optional(string)
    transit_gateway_id          = optional(string)
    vpc_peering_connection_id   = optional(string)
    vpc_endpoint_id             = optional(string)
    network_interface_id        = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for route in var.routes :
      length(compact([route.destination_cidr_block, route.destination_ipv6_cidr_block, route.destination_prefix_list_id])) == 1
    ])
    error_message = "Give each route exactly one of `destination_cidr_block`, `destination_ipv6_cidr_block` and `destination_prefix_list_id`."
  }

  validation {
    condition = alltrue([
      for route in var.routes :
      length([for field, value in route : field if value != null && !startswith(field, "destination_")]) == 1
    ])
    error_message = "Give each route exactly one target, such as `gateway_name`, `nat_gateway_name` or `transit_gateway_id`."
  }
}

variable "subnets" {
  description = <<-EOT
    Subnets that use the table; `name` only labels the association. Write `subnet_names` instead for those that the
    repository manages.
  EOT
  type = list(object({
    name = string
    id   = string
  }))
  default  = []
  nullable = false

  validation {
    condition     = length(distinct(var.subnets[*].name)) == length(var.subnets)
    error_message = "List each subnet once, and give different subnets different names."
  }
}

variable "propagating_vgws" {
  description = "IDs of virtual private gateways whose routes the table learns."
  type        = set(string)
  default     = null
}

variable "tags" {
  description = "Tags for the table."
  type        = map(string)
  default     = {}
  nullable    = false
}
