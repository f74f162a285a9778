variable "name" {
  description = "Name of the profile. Changing it replaces the profile, and its host name."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9-]{0,44}[A-Za-z0-9]$", var.name))
    error_message = "Write `name` as 2 to 46 letters, digits and inner hyphens, starting with a letter."
  }
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "endpoint_name" {
  description = "Start of the endpoint's host name; `name` by default."
  type        = string
  default     = null
}

variable "sku" {
  description = "`Standard` or `Premium`. Only `Premium` has Microsoft's firewall rules, and reaches private origins. Raising it replaces the profile, and the provider refuses to lower it."
  type        = string
  default     = "Premium"
  nullable    = false

  validation {
    condition     = contains(["Standard", "Premium"], var.sku)
    error_message = "Write `sku` as `Standard` or `Premium`."
  }
}

variable "origin_groups" {
  description = <<-EOT
    Sets of origins that serve the same content, by name. An origin is given as `app_name`, `container_app_name` or
    `host_name`, and a lower `priority` is tried first. `private_link` reaches one that has no public endpoint, once you
    approve the request on its `target_name`. Its `target_type` may also be `blob`, `web` or `managedEnvironments`.
    Before you remove a group, apply a change that moves its routes to another.
  EOT
  type = map(object({
    health_probe_path        = optional(string)
    session_affinity_enabled = optional(bool, false)
    origins = map(object({
      host_name   = string
      host_header = optional(string)
      priority    = optional(number, 1)
      weight      = optional(number, 500)
      enabled     = optional(bool, true)
      private_link = optional(object({
        target_id   = string
        target_type = optional(string, "sites")
        location    = optional(string)
      }))
    }))
  }))
  nullable = false

  validation {
    condition     = alltrue([for group in var.origin_groups : length(group.origins) == 1 || (length(group.origins) > 1 && group.health_probe_path != null)])
    error_message = "Give each of `origin_groups` an origin, and a `health_probe_path` if it has several."
  }

  validation {
    condition     = alltrue([for group in var.origin_groups : length(distinct([for origin in group.origins : origin.private_link == null])) <= 1])
    error_message = "Give `private_link` to all the origins of a group, or to none."
  }

  validation {
    condition     = var.sku == "Premium" || alltrue(flatten([for group in var.origin_groups : [for origin in group.origins : origin.private_link == null]]))
    error_message = "Write `sku: Premium` to use `private_link`."
  }
}

variable "routes" {
  description = <<-EOT
    Which paths go to which origin group, by name. A route serves all of `custom_domains` unless it lists some, and
    serves the endpoint's own host name if it has none.
  EOT
  type = map(object({
    origin_group   = string
    patterns       = optional(list(string), ["/*"])
    origin_path    = optional(string)
    custom_domains = optional(set(string))
    cache_enabled  = optional(bool, false)
  }))
  nullable = false

  validation {
    condition     = alltrue([for route in var.routes : contains(keys(var.origin_groups), route.origin_group)])
    error_message = "Write each route's `origin_group` as one of `origin_groups`."
  }

  validation {
    condition     = alltrue([for route in var.routes : route.custom_domains == null ? true : length(setsubtract(route.custom_domains, keys(var.custom_domains))) == 0])
    error_message = "Write a route's `custom_domains` as keys of `custom_domains`."
  }
}

variable "custom_domains" {
  description = <<-EOT
    Your own host names, keyed by a label. Each gets a certificate once the TXT record `_dnsauth.HOST` holds its value
    from the output `validation_tokens`. Azure deletes no domain that a route serves, so before you remove or change one,
    apply a change that leaves it out of each route's `custom_domains`.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "firewall" {
  description = <<-EOT
    `mode: Detection` only logs. `requests_per_minute` limits each client's address. `logged_rules` lists Microsoft's
    rules that must not block, by their group, as in `{SQLI: ["942440"]}`.
  EOT
  type = object({
    mode                = optional(string, "Prevention")
    requests_per_minute = optional(number)
    logged_rules        = optional(map(list(string)), {})
  })
  default  = {}
  nullable = false

  validation {
    condition     = contains(["Prevention", "Detection"], var.firewall.mode)
    error_message = "Write `firewall.mode` as `Prevention` or `Detection`."
  }

  validation {
    condition     = var.sku == "Premium" || length(var.firewall.logged_rules) == 0
    error_message = "Remove `firewall.logged_rules`: only `Premium` has Microsoft's rules."
  }
}

variable "response_timeout_seconds" {
  description = "How long an origin has to answer, from 16 to 240."
  type        = number
  default     = 60
  nullable    = false
}

variable "diagnostics" {
  description = "Sends the logs of requests, probes and the firewall to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the profile, its endpoint and its firewall policy."
  type        = map(string)
  default     = {}
  nullable    = false
}
