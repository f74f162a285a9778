variable "name" {
  description = "Name of the namespace, unique in all of Azure. Changing it replaces the namespace."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9-]{4,48}[A-Za-z0-9]$", var.name)) && !can(regex("-(sb|mgmt)$", var.name))
    error_message = "Write `name` as 6 to 50 letters, digits and inner hyphens, starting with a letter and not ending in `-sb` or `-mgmt`."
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

variable "sku" {
  description = "`Standard` or `Premium`. Changing it replaces the namespace."
  type        = string
  default     = "Standard"
  nullable    = false

  validation {
    condition     = contains(["Standard", "Premium"], var.sku)
    error_message = "Write `sku` as `Standard` or `Premium`."
  }
}

variable "capacity" {
  description = "Throughput units, or processing units on `Premium`."
  type        = number
  default     = 1
  nullable    = false
}

variable "maximum_throughput_units" {
  description = "Lets Azure raise the `capacity` of a `Standard` namespace this far. Add `lifecycle: {ignore_changes: [capacity]}`, or the next apply lowers it again."
  type        = number
  default     = null

  validation {
    condition     = alltrue([for units in var.maximum_throughput_units[*] : var.sku == "Standard" && units >= var.capacity && units <= 40])
    error_message = "Write `maximum_throughput_units` from `capacity` to 40, and only with `sku: Standard`."
  }
}

variable "event_hubs" {
  description = <<-EOT
    Event hubs, by name. `partition_count` cannot change on `Standard`, and can only grow on `Premium`. Each has the
    consumer group `$Default` besides those listed.
  EOT
  type = map(object({
    partition_count   = optional(number, 4)
    retention_in_days = optional(number, 7)
    consumer_groups   = optional(set(string), [])
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for hub in var.event_hubs : hub.partition_count >= 1 && hub.partition_count <= (var.sku == "Premium" ? 100 : 32)])
    error_message = "Write `partition_count` from 1 to 32, or to 100 on `Premium`."
  }

  validation {
    condition     = alltrue([for hub in var.event_hubs : hub.retention_in_days >= 1 && hub.retention_in_days <= (var.sku == "Premium" ? 90 : 7)])
    error_message = "Write `retention_in_days` from 1 to 7, or to 90 on `Premium`."
  }

  validation {
    condition     = alltrue([for hub in var.event_hubs : !contains(hub.consumer_groups, "$Default")])
    error_message = "Remove `$Default` from `consumer_groups`: it is always there."
  }
}

variable "local_authentication_enabled" {
  description = "Whether shared access keys work."
  type        = bool
  default     = false
  nullable    = false
}

variable "public_network_access_enabled" {
  description = "Whether the public endpoint answers."
  type        = bool
  default     = false
  nullable    = false
}

variable "ip_rules" {
  description = "The only ranges that may reach the public endpoint. With none, any may."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = var.public_network_access_enabled || length(var.ip_rules) == 0
    error_message = "Add `public_network_access_enabled: true`, or remove `ip_rules`."
  }
}

variable "trusted_services_allowed" {
  description = "Whether Azure services such as Event Grid and Azure Monitor pass the network rules."
  type        = bool
  default     = true
  nullable    = false
}

variable "diagnostics" {
  description = "Sends the namespace's logs to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the namespace and its endpoint."
  type        = map(string)
  default     = {}
  nullable    = false
}
