variable "name" {
  description = "Name of the server, unique in all of Azure. Changing it replaces the server."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$", var.name))
    error_message = "Write `name` as at most 63 lower-case letters, digits and inner hyphens."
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

variable "administrator" {
  description = <<-EOT
    The Entra group or identity that administers the server, given as `entra_group_name`, `identity_name` or
    `object_id`. `login_username` is what the server calls it.
  EOT
  type        = object({ login_username = string, object_id = string })
  nullable    = false
}

variable "databases" {
  description = <<-EOT
    Databases, by name. `sku_name` is like `S1`, `GP_Gen5_2` or, for a serverless one, `GP_S_Gen5_2`. Backups are kept
    for 14 days, or 7 on `Basic`, and `backup_redundancy` may also be `GeoZone`, `Zone` or `Local`.
    `long_term_retention` takes periods such as `P12W`. Changing `collation` replaces the database. A serverless
    database scales down to the lowest `min_capacity` of its size, and pauses only with `auto_pause_delay_in_minutes`.
  EOT
  type = map(object({
    sku_name                    = string
    max_size_gb                 = optional(number)
    collation                   = optional(string)
    zone_redundant              = optional(bool)
    min_capacity                = optional(number)
    auto_pause_delay_in_minutes = optional(number)
    backup_retention_days       = optional(number)
    backup_redundancy           = optional(string, "Geo")
    long_term_retention = optional(object({
      weekly  = optional(string, "PT0S")
      monthly = optional(string, "PT0S")
      yearly  = optional(string, "PT0S")
    }))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for database in var.databases : strcontains(database.sku_name, "_S_") || (database.min_capacity == null && database.auto_pause_delay_in_minutes == null)])
    error_message = "Only a serverless database, such as `GP_S_Gen5_2`, takes `min_capacity` and `auto_pause_delay_in_minutes`."
  }

  validation {
    condition     = alltrue([for database in var.databases : database.long_term_retention == null || coalesce(database.auto_pause_delay_in_minutes, -1) == -1])
    error_message = "Remove `auto_pause_delay_in_minutes` or `long_term_retention`: Azure keeps no long-term backups of a database that pauses."
  }

  validation {
    condition     = alltrue([for database in var.databases : contains(range(1, database.sku_name == "Basic" ? 8 : 36), coalesce(database.backup_retention_days, 7))])
    error_message = "Write `backup_retention_days` from 1 to 35, or to 7 on `Basic`."
  }

  validation {
    condition     = !contains([for name in keys(var.databases) : lower(name)], "master")
    error_message = "Remove `master` from `databases`: it is always there."
  }
}

variable "public_network_access_enabled" {
  description = "Whether the public endpoint answers those that `firewall_rules` admits."
  type        = bool
  default     = false
  nullable    = false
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

variable "connection_policy" {
  description = "`Proxy` needs only port 1433. `Redirect` is faster, and needs more ports open."
  type        = string
  default     = "Default"
  nullable    = false

  validation {
    condition     = contains(["Default", "Proxy", "Redirect"], var.connection_policy)
    error_message = "Write `connection_policy` as `Default`, `Proxy` or `Redirect`."
  }
}

variable "vulnerability_assessment_enabled" {
  description = "Whether Microsoft Defender for SQL, which is billed apart, scans the databases."
  type        = bool
  default     = false
  nullable    = false
}

variable "diagnostics" {
  description = "Sends the server's audit log to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the server, its databases and its endpoint."
  type        = map(string)
  default     = {}
  nullable    = false
}
