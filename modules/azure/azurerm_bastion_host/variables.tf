variable "name" {
  description = "Name of the host and its public address. Changing it replaces both."
  type        = string
  nullable    = false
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
}

variable "address_prefix" {
  description = "Range of the subnet `AzureBastionSubnet`, which the entry makes: a /26 or larger."
  type        = string
  nullable    = false

  validation {
    condition     = try(cidrsubnet(var.address_prefix, 0, 0) == var.address_prefix && tonumber(basename(var.address_prefix)) <= 26, false)
    error_message = "Write `address_prefix` as a network address of /26 or larger, such as 10.0.0.0/26."
  }
}

variable "sku" {
  description = "`Basic`, `Standard` or `Premium`. A lower one replaces the host."
  type        = string
  default     = "Standard"
  nullable    = false

  validation {
    condition     = contains(["Basic", "Standard", "Premium"], var.sku)
    error_message = "Write `sku` as `Basic`, `Standard` or `Premium`."
  }

  validation {
    condition     = var.sku != "Basic" || (var.scale_units == 2 && !var.tunneling_enabled && var.copy_paste_enabled)
    error_message = "Write `sku: Standard` to set `scale_units`, `tunneling_enabled` or `copy_paste_enabled`."
  }
}

variable "scale_units" {
  description = "Instances, from 2 to 50. Each carries about 20 RDP or 40 SSH sessions."
  type        = number
  default     = 2
  nullable    = false
}

variable "zones" {
  description = "Availability zones of the host and its address. Changing them replaces both."
  type        = set(string)
  default     = null
}

variable "tunneling_enabled" {
  description = "Whether people can use their own SSH or RDP client, through `az network bastion`."
  type        = bool
  default     = false
  nullable    = false
}

variable "copy_paste_enabled" {
  description = "Whether a session in the browser shares the clipboard."
  type        = bool
  default     = true
  nullable    = false
}

variable "private_only_enabled" {
  description = "Whether the host has no public address, and so is reached only from a connected network. Changing it replaces the host."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.private_only_enabled || var.sku == "Premium"
    error_message = "Write `sku: Premium` to use `private_only_enabled`."
  }
}

variable "ip_configuration_name" {
  description = "Name of the host's IP configuration. Set it to import a host, since changing it replaces the host."
  type        = string
  default     = "primary"
  nullable    = false
}

variable "address_name" {
  description = "Name of the public address; `name` by default. Set it to import a host, since changing it replaces both."
  type        = string
  default     = null
}

variable "diagnostics" {
  description = "Sends the log of sessions to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the host and its address."
  type        = map(string)
  default     = {}
  nullable    = false
}
