variable "name" {
  description = "Name of the environment."
  type        = string
  nullable    = false
}

variable "resource_group" {
  description = "Resource group. Write `resource_group_name` instead for one that the repository manages."
  type = object({
    name     = string
    location = string
  })
  nullable = false
}

variable "location" {
  description = "Region. Defaults to the resource group's."
  type        = string
  default     = null
}

variable "infrastructure_subnet_id" {
  description = "Subnet of /27 or more, delegated to `Microsoft.App/environments`. Changing it replaces the environment."
  type        = string
  default     = null

  validation {
    condition     = var.infrastructure_subnet_id != null || !(var.internal_load_balancer_enabled || var.zone_redundancy_enabled)
    error_message = "Add `subnet_name`. Only an environment with `internal_load_balancer_enabled: false` and no zone redundancy can do without."
  }
}

variable "internal_load_balancer_enabled" {
  description = "Whether apps have only a private address. Changing it replaces the environment."
  type        = bool
  default     = true
  nullable    = false
}

variable "public_network_access" {
  description = "`Enabled` or `Disabled`. Defaults to `Disabled` behind an internal load balancer, else to `Enabled`."
  type        = string
  default     = null

  validation {
    condition     = var.private_endpoint == null || coalesce(var.public_network_access, var.internal_load_balancer_enabled ? "Disabled" : "Enabled") == "Disabled"
    error_message = "Write `public_network_access: Disabled` to use `private_endpoint`."
  }
}

variable "zone_redundancy_enabled" {
  description = "Whether replicas are spread over zones. Changing it replaces the environment."
  type        = bool
  default     = false
  nullable    = false
}

variable "infrastructure_resource_group_name" {
  description = "Name of the group that Azure makes for the load balancer."
  type        = string
  default     = null
}

variable "mutual_tls_enabled" {
  description = "Whether traffic between apps is encrypted."
  type        = bool
  default     = true
  nullable    = false
}

variable "workload_profile" {
  description = "Dedicated machines, such as `D4`, by name. The `Consumption` profile is always there."
  type = map(object({
    workload_profile_type = string
    minimum_count         = optional(number, 0)
    maximum_count         = number
  }))
  default  = {}
  nullable = false

  validation {
    condition     = !contains(keys(var.workload_profile), "Consumption")
    error_message = "Remove `Consumption` from `workload_profile`: it is always there."
  }
}

variable "identity" {
  description = "Managed identity. `type` defaults to `UserAssigned` if identities are listed, else to `SystemAssigned`."
  type = object({
    type         = optional(string)
    identity_ids = optional(list(string), [])
  })
  default = null
}

variable "diagnostics" {
  description = "Sends the apps' logs to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the environment."
  type        = map(string)
  default     = {}
  nullable    = false
}
