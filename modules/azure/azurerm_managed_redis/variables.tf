variable "name" {
  description = "Name of the instance, unique in its region in all of Azure. Changing it replaces the instance."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9](-?[A-Za-z0-9]){2,}$", var.name)) && length(var.name) <= 60
    error_message = "Write `name` as 3 to 60 letters, digits and single inner hyphens."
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

variable "sku_name" {
  description = "Tier and size, such as `Balanced_B1` or `MemoryOptimized_M10`. A smaller one may replace the instance."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^(Balanced_B|ComputeOptimized_X|MemoryOptimized_M|FlashOptimized_A)[0-9]+$", var.sku_name))
    error_message = "Write `sku_name` as a size of Azure Managed Redis, such as `Balanced_B1`."
  }
}

variable "high_availability_enabled" {
  description = "Whether there is a replica. Changing it replaces the instance."
  type        = bool
  default     = true
  nullable    = false
}

variable "clustering_policy" {
  description = <<-EOT
    `OSSCluster` needs a client that knows Redis Cluster, and the others look like one server. Changing it replaces the instance.
  EOT
  type        = string
  default     = "OSSCluster"
  nullable    = false

  validation {
    condition     = contains(["OSSCluster", "EnterpriseCluster", "NoCluster"], var.clustering_policy)
    error_message = "Write `clustering_policy` as `OSSCluster`, `EnterpriseCluster` or `NoCluster`."
  }
}

variable "eviction_policy" {
  description = "Which keys go when memory is full, such as `AllKeysLRU` or `NoEviction`."
  type        = string
  default     = "VolatileLRU"
  nullable    = false
}

variable "persistence" {
  description = "How often data is written to disk: `1s`, `1h`, `6h` or `12h`. It never is by default."
  type        = string
  default     = null

  validation {
    condition     = alltrue([for period in var.persistence[*] : contains(["1s", "1h", "6h", "12h"], period) && var.high_availability_enabled])
    error_message = "Write `persistence` as `1s`, `1h`, `6h` or `12h`, and leave `high_availability_enabled` on."
  }
}

variable "modules" {
  description = "Any of `RedisBloom`, `RedisJSON`, `RediSearch` and `RedisTimeSeries`. Changing them replaces the instance."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = !contains(var.modules, "RediSearch") || (var.clustering_policy == "EnterpriseCluster" && var.eviction_policy == "NoEviction")
    error_message = "`RediSearch` needs `clustering_policy: EnterpriseCluster` and `eviction_policy: NoEviction`."
  }
}

variable "principal_ids" {
  description = "Object IDs of those who may read and write, keyed by a label. Write `identity_names` instead for those that the repository manages."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "access_keys_authentication_enabled" {
  description = "Whether the shared keys work. A plan then needs the right to list them."
  type        = bool
  default     = false
  nullable    = false
}

variable "public_network_access_enabled" {
  description = "Whether the public endpoint answers. It has no firewall."
  type        = bool
  default     = false
  nullable    = false
}

variable "diagnostics" {
  description = "Sends the log of connections to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}

variable "tags" {
  description = "Tags for the instance and its endpoint."
  type        = map(string)
  default     = {}
  nullable    = false
}
