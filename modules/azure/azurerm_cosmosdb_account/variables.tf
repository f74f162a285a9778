variable "name" {
  description = "Name of the account, unique in all of Azure. Changing it replaces the account."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9-]{1,42}[a-z0-9]$", var.name))
    error_message = "Write `name` as 3 to 44 lower-case letters, digits and inner hyphens."
  }
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "location" {
  description = "Region that takes writes; the resource group's by default."
  type        = string
  default     = null
}

variable "replica_locations" {
  description = "Regions with a copy to read from, in the order in which they take over."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = !var.serverless || length(var.replica_locations) == 0
    error_message = "Remove `replica_locations` or `serverless`: a serverless account has one region."
  }
}

variable "zone_redundant" {
  description = "Whether each region's copy is spread over zones. Azure cannot change it for a region that the account has already."
  type        = bool
  default     = false
  nullable    = false
}

variable "serverless" {
  description = "Whether requests are billed one by one, with no throughput set aside. Changing it replaces the account."
  type        = bool
  default     = false
  nullable    = false
}

variable "consistency_level" {
  description = "How fresh a read is."
  type        = string
  default     = "Session"
  nullable    = false

  validation {
    condition     = contains(["Strong", "BoundedStaleness", "Session", "ConsistentPrefix", "Eventual"], var.consistency_level)
    error_message = "Write `consistency_level` as `Strong`, `BoundedStaleness`, `Session`, `ConsistentPrefix` or `Eventual`."
  }
}

variable "backup_retention_days" {
  description = "Days for which the account can be restored: 7 or 30."
  type        = number
  default     = 7
  nullable    = false

  validation {
    condition     = contains([7, 30], var.backup_retention_days)
    error_message = "Write `backup_retention_days` as 7 or 30."
  }
}

variable "databases" {
  description = <<-EOT
    Databases and their containers, by name. `max_throughput` is the most request units a second to scale to. A
    database's is shared by its containers that have none, and a container with neither gets a fixed 400. It cannot be
    added or removed later. `default_ttl` is in seconds. Changing a container's keys replaces it.
  EOT
  type = map(object({
    max_throughput = optional(number)
    containers = optional(map(object({
      partition_key_paths   = list(string)
      partition_key_version = optional(number, 2)
      max_throughput        = optional(number)
      default_ttl           = optional(number)
      unique_keys           = optional(list(list(string)), [])
    })), {})
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for units in flatten([for database in var.databases : [database.max_throughput[*], [for container in database.containers : container.max_throughput[*]]]]) :
      !var.serverless && units >= 1000 && units % 1000 == 0
    ])
    error_message = "Write `max_throughput` as a multiple of 1000, and leave it out of a `serverless` account."
  }

  validation {
    condition = alltrue(flatten([
      for database in var.databases : [
        for container in database.containers :
        contains([1, 2, 3], length(container.partition_key_paths)) && alltrue([for path in container.partition_key_paths : startswith(path, "/")])
      ]
    ]))
    error_message = "Write `partition_key_paths` as one to three paths, such as [/customerId]."
  }
}

variable "data_roles" {
  description = <<-EOT
    Who may `read` or `write` items, by any label, each given as `identity_name`, `entra_group_name` or `principal_id`.
    A role covers one `database`, or else the account. Azure's ordinary role assignments give no access to items.
  EOT
  type = map(object({
    principal_id = string
    access       = optional(string, "read")
    database     = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for role in var.data_roles : contains(["read", "write"], role.access)])
    error_message = "In `data_roles`, write `access` as `read` or `write`."
  }

  validation {
    condition     = alltrue([for name in flatten([for role in var.data_roles : role.database[*]]) : contains(keys(var.databases), name)])
    error_message = "In `data_roles`, write `database` as one of `databases`."
  }
}

variable "local_authentication_enabled" {
  description = "Whether the account's keys work. The provider reads them either way, so a plan needs the right to list them."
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

variable "diagnostics" {
  description = "Sends the log of changes to the account to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the account and its endpoint."
  type        = map(string)
  default     = {}
  nullable    = false
}
