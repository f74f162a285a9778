variable "name" {
  description = "Name of the firewall, its policy and its public address. Changing it replaces all three."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9][A-Za-z0-9._-]{0,54}[A-Za-z0-9_]$", var.name))
    error_message = "Write `name` as 2 to 56 letters, digits, underscores, and inner dots or hyphens."
  }
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "location" {
  description = "Region, which must be the network's; the resource group's by default."
  type        = string
  default     = null
}

variable "virtual_network_id" {
  description = "ID of the network. Write `virtual_network_name` instead for one that the repository manages, or for a hub."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft.Network/virtualNetworks/[^/]+$", var.virtual_network_id))
    error_message = "Write `virtual_network_name`, or `virtual_network_id` as /subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/NAME."
  }

  validation {
    condition     = try(lower(split("/", var.virtual_network_id)[4]) == lower(var.resource_group.name), true)
    error_message = "Azure needs a firewall in its network's resource group: write that group as `resource_group_name`."
  }
}

variable "address_prefix" {
  description = "Range of the subnet `AzureFirewallSubnet`, which the entry makes: a /26 or larger."
  type        = string
  nullable    = false

  validation {
    condition     = try(cidrsubnet(var.address_prefix, 0, 0) == var.address_prefix && tonumber(basename(var.address_prefix)) <= 26, false)
    error_message = "Write `address_prefix` as a network address of /26 or larger, such as 10.0.0.0/26."
  }
}

variable "sku_tier" {
  description = "`Standard`, or `Premium`, which adds intrusion detection. Changing it replaces the firewall and its policy, and keeps the public address."
  type        = string
  default     = "Standard"
  nullable    = false

  validation {
    condition     = contains(["Standard", "Premium"], var.sku_tier)
    error_message = "Write `sku_tier` as `Standard` or `Premium`."
  }
}

variable "zones" {
  description = "Availability zones of the firewall and its address. Changing them replaces both."
  type        = set(string)
  default     = null
}

variable "threat_mode" {
  description = "What happens to traffic with known bad hosts, and on `Premium` to intrusions."
  type        = string
  default     = "Deny"
  nullable    = false

  validation {
    condition     = contains(["Deny", "Alert", "Off"], var.threat_mode)
    error_message = "Write `threat_mode` as `Deny`, `Alert` or `Off`."
  }
}

variable "dns_proxy_enabled" {
  description = "Whether the firewall answers DNS queries. Networks use it if their `dns_servers` has its private address."
  type        = bool
  default     = false
  nullable    = false
}

variable "network_rules" {
  description = <<-EOT
    What is allowed by address and port, by name. A destination address may be a service tag, such as `AzureMonitor`.
    `protocols` takes `TCP`, `UDP`, `ICMP` and `Any`.
  EOT
  type = map(object({
    source_addresses      = list(string)
    destination_addresses = optional(list(string), [])
    destination_fqdns     = optional(list(string), [])
    destination_ports     = list(string)
    protocols             = optional(list(string), ["TCP"])
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for rule in var.network_rules : (length(rule.destination_addresses) > 0) != (length(rule.destination_fqdns) > 0)])
    error_message = "Give each of `network_rules` either `destination_addresses` or `destination_fqdns`."
  }

  validation {
    condition     = var.dns_proxy_enabled || alltrue([for rule in var.network_rules : length(rule.destination_fqdns) == 0])
    error_message = "A network rule with `destination_fqdns` needs `dns_proxy_enabled: true`."
  }
}

variable "application_rules" {
  description = <<-EOT
    What is allowed by host name, by name. A host may start with `*.`, and a tag is one of Microsoft's lists, such as
    `AzureKubernetesService`. `protocols` gives the port of `Https`, `Http` or `Mssql`.
  EOT
  type = map(object({
    source_addresses      = list(string)
    destination_fqdns     = optional(list(string), [])
    destination_fqdn_tags = optional(list(string), [])
    protocols             = optional(map(number), { Https = 443 })
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for rule in var.application_rules : (length(rule.destination_fqdns) > 0) != (length(rule.destination_fqdn_tags) > 0)])
    error_message = "Give each of `application_rules` either `destination_fqdns` or `destination_fqdn_tags`."
  }
}

variable "policy_name" {
  description = "Name of the policy; `name` by default. Set it to import a firewall, since changing it replaces the firewall."
  type        = string
  default     = null
}

variable "address_name" {
  description = "Name of the public address, likewise."
  type        = string
  default     = null
}

variable "diagnostics" {
  description = "Sends the firewall's logs to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the firewall, its policy and its address."
  type        = map(string)
  default     = {}
  nullable    = false
}
