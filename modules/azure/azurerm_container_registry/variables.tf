variable "name" {
  description = "Name of the registry, unique in all of Azure."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-zA-Z0-9]{5,50}$", var.name))
    error_message = "Write `name` as 5 to 50 letters and digits."
  }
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

variable "sku" {
  description = "`Basic`, `Standard` or `Premium`. Only `Premium` can be private."
  type        = string
  default     = "Premium"
  nullable    = false

  validation {
    condition     = contains(["Basic", "Standard", "Premium"], var.sku)
    error_message = "Write `sku` as `Basic`, `Standard` or `Premium`."
  }

  validation {
    condition     = var.sku == "Premium" || var.public_network_access_enabled
    error_message = "Write `sku: Premium`, or add `public_network_access_enabled: true`."
  }

  validation {
    condition     = var.sku == "Premium" || var.private_endpoint == null
    error_message = "Write `sku: Premium` to use `private_endpoint`."
  }

  validation {
    condition     = var.sku == "Premium" || (length(var.ip_rules) + length(var.georeplications) == 0 && var.retention_policy_in_days == null && var.encryption == null && !var.zone_redundancy_enabled && !var.data_endpoint_enabled)
    error_message = "Write `sku: Premium` to use IP rules, replicas, retention, your own key, zones or data endpoints."
  }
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
}

variable "network_rule_bypass_option" {
  description = "Whether trusted services pass the network rules: `AzureServices` or `None`."
  type        = string
  default     = "AzureServices"
  nullable    = false
}

variable "admin_enabled" {
  description = "Whether the shared admin password works. A plan then needs the right to read it."
  type        = bool
  default     = false
  nullable    = false
}

variable "anonymous_pull_enabled" {
  description = "Whether anyone may pull without signing in."
  type        = bool
  default     = false
  nullable    = false
}

variable "data_endpoint_enabled" {
  description = "Whether layers come from the registry's own host names, which a firewall can allow."
  type        = bool
  default     = false
  nullable    = false
}

variable "zone_redundancy_enabled" {
  description = "Whether to ask for zone redundancy. Changing it replaces the registry."
  type        = bool
  default     = false
  nullable    = false
}

variable "retention_policy_in_days" {
  description = "Days after which untagged manifests are deleted. They stay by default."
  type        = number
  default     = null
}

variable "georeplications" {
  description = "Replicas, by region."
  type = map(object({
    zone_redundancy_enabled   = optional(bool, false)
    regional_endpoint_enabled = optional(bool, true)
  }))
  default  = {}
  nullable = false
}

variable "identity" {
  description = "Managed identity. `type` defaults to `UserAssigned` if identities are listed, else to `SystemAssigned`."
  type = object({
    type         = optional(string)
    identity_ids = optional(list(string), [])
  })
  default = null
}

variable "encryption" {
  description = "A Key Vault key in place of Microsoft's. Its identity must also be in `identity`."
  type = object({
    key_vault_key_id   = string
    identity_client_id = string
  })
  default = null
}

variable "diagnostics" {
  description = "Sends the log of sign-ins, pushes and pulls to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the registry."
  type        = map(string)
  default     = {}
  nullable    = false
}
