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
  description = "`Standard` or `Premium`. Only `Premium` can be private. Changing it replaces the namespace."
  type        = string
  default     = "Premium"
  nullable    = false

  validation {
    condition     = contains(["Standard", "Premium"], var.sku)
    error_message = "Write `sku` as `Standard` or `Premium`."
  }

  validation {
    condition     = var.sku == "Premium" || (var.public_network_access_enabled && var.private_endpoint == null)
    error_message = "Write `sku: Premium`, or add `public_network_access_enabled: true` and have no `private_endpoint`."
  }
}

variable "capacity" {
  description = "Messaging units of a `Premium` namespace."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = contains([1, 2, 4, 8, 16], var.capacity)
    error_message = "Write `capacity` as 1, 2, 4, 8 or 16."
  }
}

variable "queues" {
  description = <<-EOT
    Queues, by name. Durations are like `PT30S` or `P14D`. A message that expires, or fails `max_delivery_count` times,
    goes to the dead-letter queue. Changing either `requires_` field replaces the queue.
  EOT
  type = map(object({
    lock_duration                = optional(string, "PT1M")
    max_delivery_count           = optional(number, 10)
    default_message_ttl          = optional(string)
    max_size_in_megabytes        = optional(number)
    requires_session             = optional(bool, false)
    requires_duplicate_detection = optional(bool, false)
  }))
  default  = {}
  nullable = false
}

variable "topics" {
  description = "Topics and their subscriptions, by name, with the same fields. A subscription gets every message, and `forward_to` hands them on to one of `queues`."
  type = map(object({
    default_message_ttl          = optional(string)
    max_size_in_megabytes        = optional(number)
    requires_duplicate_detection = optional(bool, false)
    subscriptions = optional(map(object({
      lock_duration      = optional(string, "PT1M")
      max_delivery_count = optional(number, 10)
      requires_session   = optional(bool, false)
      forward_to         = optional(string)
    })), {})
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(setintersection(keys(var.topics), keys(var.queues))) == 0
    error_message = "A queue and a topic cannot have the same name."
  }

  validation {
    condition = alltrue(flatten([
      for topic in var.topics : [
        for subscription in topic.subscriptions : [for queue in subscription.forward_to[*] : contains(keys(var.queues), queue) && !subscription.requires_session]
      ]
    ]))
    error_message = "Write `forward_to` as one of `queues`, and not together with `requires_session`."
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
