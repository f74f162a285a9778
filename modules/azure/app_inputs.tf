# The inputs that web and function apps have in common. Both modules link to this file.

variable "name" {
  description = "Name of the app, unique in all of Azure."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-zA-Z0-9][a-zA-Z0-9-]{0,58}[a-zA-Z0-9]$", var.name))
    error_message = "Write `name` as 2 to 60 letters, digits and inner hyphens."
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

variable "service_plan_id" {
  description = "ID of the plan. Write `service_plan_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "app_settings" {
  description = "Environment variables. Write a secret as a Key Vault reference or with `!secret`."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "connection_string" {
  description = "Connection strings, by name."
  type = map(object({
    type  = optional(string, "Custom")
    value = string
  }))
  default  = {}
  nullable = false
}

variable "sticky_settings" {
  description = "Settings that stay behind when slots are swapped."
  type = object({
    app_setting_names       = optional(list(string))
    connection_string_names = optional(list(string))
  })
  default = null
}

variable "public_network_access_enabled" {
  description = "Whether the public endpoint answers. Without it, add a private endpoint."
  type        = bool
  default     = false
  nullable    = false
}

variable "ip_restriction" {
  description = "Rules for the public endpoint and for deployments, by name. Once one allows, everything else is denied."
  type = map(object({
    priority                  = number
    action                    = optional(string, "Allow")
    ip_address                = optional(string)
    service_tag               = optional(string)
    virtual_network_subnet_id = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for rule in var.ip_restriction : length([for source in [rule.ip_address, rule.service_tag, rule.virtual_network_subnet_id] : true if source != null]) == 1])
    error_message = "Give each `ip_restriction` exactly one of `ip_address`, `service_tag` and `subnet_name`."
  }
}

variable "virtual_network_subnet_id" {
  description = "Subnet for outbound traffic, delegated to `Microsoft.Web/serverFarms`."
  type        = string
  default     = null
}

variable "vnet_image_pull_enabled" {
  description = "Whether images are pulled through the subnet. Defaults to true if there is one."
  type        = bool
  default     = null
}

variable "client_certificate_mode" {
  description = "Asks callers for a certificate: `Required`, `Optional` or `OptionalInteractiveUser`."
  type        = string
  default     = null
}

variable "identity" {
  description = "Managed identity. `type` defaults to `UserAssigned` if identities are listed, else to `SystemAssigned`."
  type = object({
    type         = optional(string)
    identity_ids = optional(list(string), [])
  })
  default  = {}
  nullable = false
}

variable "key_vault_reference_identity_id" {
  description = "User-assigned identity that resolves Key Vault references. The system-assigned one does by default."
  type        = string
  default     = null
}

variable "enabled" {
  description = "Whether the app runs."
  type        = bool
  default     = true
  nullable    = false
}

variable "tags" {
  description = "Tags for the app."
  type        = map(string)
  default     = {}
  nullable    = false
}
