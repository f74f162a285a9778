variable "name" {
  description = "Name of the server, unique in all of Azure."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$", var.name))
    error_message = "Write `name` as 3 to 63 lower-case letters, digits and inner hyphens."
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

variable "postgresql_version" {
  description = "Major version, such as `17`."
  type        = string
  nullable    = false
}

variable "sku_name" {
  description = "Tier and size, such as `GP_Standard_D2ds_v5` or `B_Standard_B1ms`."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^(B|GP|MO)_Standard_", var.sku_name))
    error_message = "Write `sku_name` as a tier (`B`, `GP` or `MO`) and a size, such as `GP_Standard_D2ds_v5`."
  }
}

variable "storage_mb" {
  description = "A fixed disk size, such as 131072. Without it the disk starts at 32 GiB, or stays as it is, and grows by itself."
  type        = number
  default     = null
}

variable "storage_tier" {
  description = "Disk performance, such as `P30`. Defaults to the size's own."
  type        = string
  default     = null
}

variable "zone" {
  description = "Zone that the primary starts in. Later changes are ignored, since a failover moves it."
  type        = string
  default     = null
}

variable "high_availability" {
  description = "A standby server: `ZoneRedundant` or `SameZone`."
  type = object({
    mode                      = optional(string, "ZoneRedundant")
    standby_availability_zone = optional(string)
  })
  default = null

  validation {
    condition     = var.high_availability == null || !startswith(var.sku_name, "B_")
    error_message = "Write a `GP_` or `MO_` `sku_name`: a burstable server cannot have a standby."
  }
}

variable "backup_retention_days" {
  description = "Days for which the server can be restored, from 7 to 35."
  type        = number
  default     = 14
  nullable    = false
}

variable "geo_redundant_backup_enabled" {
  description = "Whether backups are copied to the paired region. Changing it replaces the server."
  type        = bool
  default     = false
  nullable    = false
}

variable "maintenance_window" {
  description = "When Azure may restart the server, in UTC. Day 0 is Sunday."
  type = object({
    day_of_week  = optional(number, 0)
    start_hour   = optional(number, 0)
    start_minute = optional(number, 0)
  })
  default = null
}

variable "delegated_subnet_id" {
  description = "Subnet delegated to `Microsoft.DBforPostgreSQL/flexibleServers`. Without one, add `private_endpoint`. Changing it replaces the server."
  type        = string
  default     = null
}

variable "private_dns_zone_id" {
  description = "Zone, ending in `.postgres.database.azure.com`, for the address in the delegated subnet."
  type        = string
  default     = null

  validation {
    condition     = (var.private_dns_zone_id == null) == (var.delegated_subnet_id == null)
    error_message = "Write both `subnet_name` and `private_dns_zone_name`, or neither."
  }

  validation {
    condition     = var.private_dns_zone_id == null || var.private_endpoint == null
    error_message = "Remove `private_endpoint`, or `subnet_name` and `private_dns_zone_name`: a server cannot have both."
  }
}

variable "public_network_access_enabled" {
  description = "Whether the public endpoint answers those that `firewall_rules` admits."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.public_network_access_enabled || var.delegated_subnet_id == null
    error_message = "Remove `public_network_access_enabled` or the subnet: a server cannot have both."
  }
}

variable "firewall_rules" {
  description = "Addresses that may reach the public endpoint, by name. A rule with no end is one address."
  type = map(object({
    start_ip_address = string
    end_ip_address   = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = var.public_network_access_enabled || length(var.firewall_rules) == 0
    error_message = "Add `public_network_access_enabled: true`, or remove `firewall_rules`."
  }
}

variable "administrators" {
  description = "Entra administrators, by name. `principal_type` may also be `Group` or `User`. `principal_name` is the role to sign in as, and defaults to the key."
  type = map(object({
    object_id      = string
    principal_type = optional(string, "ServicePrincipal")
    principal_name = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(var.administrators) > 0 || var.administrator_login != null || var.create_mode != null
    error_message = "Add `administrators` or `administrator_login`, or nobody can sign in."
  }
}

variable "administrator_login" {
  description = "Name of an administrator with a password. Passwords work only if this is set."
  type        = string
  default     = null
}

variable "administrator_password" {
  description = "Password of `administrator_login`."
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = var.create_mode != null || (var.administrator_password == null) == (var.administrator_login == null)
    error_message = "Write both `administrator_login` and `administrator_password`, or neither."
  }
}

variable "tenant_id" {
  description = "Tenant of the Entra administrators. Defaults to the provider's."
  type        = string
  default     = null
}

variable "databases" {
  description = "Databases, by name. Changing one replaces it."
  type = map(object({
    charset   = optional(string, "UTF8")
    collation = optional(string, "en_US.utf8")
  }))
  default  = {}
  nullable = false
}

variable "configurations" {
  description = "Server parameters, such as `azure.extensions`. Changing a static one restarts the server."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "create_mode" {
  description = "`Replica`, `PointInTimeRestore` or `GeoRestore`, to start from `source_server_id`."
  type        = string
  default     = null
}

variable "source_server_id" {
  description = "Server to replicate or restore."
  type        = string
  default     = null
}

variable "point_in_time_restore_time_in_utc" {
  description = "Moment to restore, in RFC 3339 form."
  type        = string
  default     = null
}

variable "identity" {
  description = "User-assigned identities, which `customer_managed_key` needs."
  type = object({
    identity_ids = list(string)
  })
  default = null
}

variable "customer_managed_key" {
  description = "A Key Vault key in place of Microsoft's. Adding it replaces the server."
  type = object({
    key_vault_key_id                     = string
    primary_user_assigned_identity_id    = string
    geo_backup_key_vault_key_id          = optional(string)
    geo_backup_user_assigned_identity_id = optional(string)
  })
  default = null
}

variable "diagnostics" {
  description = "Sends the server's logs to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the server."
  type        = map(string)
  default     = {}
  nullable    = false
}
