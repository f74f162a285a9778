variable "name" {
  description = "Identifier of the cache, unique in its region. Changing it replaces the cache."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z](-?[a-z0-9])*$", var.name)) && length(var.name) <= 40
    error_message = "Write `name` as at most 40 lower-case letters, digits and single hyphens, from a letter to a letter or digit."
  }
}

variable "description" {
  description = "What the cache is for; its name by default."
  type        = string
  default     = null
}

variable "engine" {
  description = "`valkey` or `redis`. Redis can be upgraded to Valkey, but going back replaces the cache."
  type        = string
  default     = "valkey"
  nullable    = false

  validation {
    condition     = contains(["valkey", "redis"], var.engine)
    error_message = "Write `engine` as `valkey` or `redis`."
  }
}

variable "engine_version" {
  description = "Major and minor version, such as `8.1` for Valkey or `7.1` for Redis. A lower one replaces the cache."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex(var.engine == "redis" ? "^[67]\\.[0-9]+$" : "^([7-9]|[1-9][0-9])\\.[0-9]+$", var.engine_version))
    error_message = "Write `engine_version` as a major and a minor version: from `7.2` for Valkey, or `6.0` to `7.1` for Redis."
  }
}

variable "node_type" {
  description = "Size of each node, such as `cache.r7g.large`."
  type        = string
  default     = "cache.t4g.micro"
  nullable    = false

  validation {
    condition     = can(regex("^cache\\.", var.node_type))
    error_message = "Write `node_type` like `cache.t4g.micro`."
  }
}

variable "replicas" {
  description = "Copies beside the primary, or beside each shard. With none, a failed node loses the data."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = var.replicas >= 0 && var.replicas <= 5
    error_message = "Write `replicas` from 0 to 5."
  }
}

variable "shards" {
  description = <<-EOT
    Number of shards, which turns on cluster mode. The number may change later, but an existing cache cannot enter or
    leave that mode here.
  EOT
  type        = number
  default     = null

  validation {
    condition     = var.shards == null || try(var.shards >= 1 && var.shards <= 500, false)
    error_message = "Write `shards` from 1 to 500, or leave it out."
  }
}

variable "subnet_ids" {
  description = <<-EOT
    IDs of private subnets, in at least two zones if there are replicas. Write `subnet_names` instead for those that the
    repository manages.
  EOT
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= (var.replicas > 0 ? 2 : 1)
    error_message = "Name subnets in at least two zones, or one subnet and `replicas: 0`."
  }
}

variable "subnet_group_name" {
  description = <<-EOT
    Name of the subnet group that the module makes; `name` by default. A cache cannot move to another group, so to import
    one, give its group's name.
  EOT
  type        = string
  default     = null
}

variable "security_group_ids" {
  description = <<-EOT
    IDs of the security groups that say who may reach the cache. Write `security_group_names` instead for those that the
    repository manages.
  EOT
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.security_group_ids) > 0
    error_message = "Name at least one security group."
  }
}

variable "kms_key_arn" {
  description = "ARN of the KMS key that encrypts the data. Without one, ElastiCache uses its own key. Changing it replaces the cache."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "auth_token" {
  description = "A password that clients must give. The provider stores it in the state, so prefer `user_group_id`."
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = var.auth_token == null || can(regex("^[A-Za-z0-9!&#$^<>-]{16,128}$", var.auth_token))
    error_message = "Give an `auth_token` of 16 to 128 letters, digits and `!&#$^<>-`."
  }
}

variable "auth_token_update_strategy" {
  description = <<-EOT
    `ROTATE` accepts a new `auth_token` beside the old one, or beside having none. Apply `SET` afterwards to accept only
    the new one.
  EOT
  type        = string
  default     = "ROTATE"
  nullable    = false

  validation {
    condition     = contains(["ROTATE", "SET"], var.auth_token_update_strategy)
    error_message = "Write `auth_token_update_strategy` as `ROTATE` or `SET`."
  }
}

variable "user_group_id" {
  description = "ID of the ElastiCache user group whose users may sign in."
  type        = string
  default     = null

  validation {
    condition     = var.user_group_id == null || var.auth_token == null
    error_message = "Write `user_group_id` or `auth_token`, not both."
  }
}

variable "parameters" {
  description = <<-EOT
    The engine's settings, such as `{maxmemory-policy: allkeys-lru}`. Leave out those that have their default value, or
    every plan will show them.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "backup_retention_days" {
  description = "Days for which daily snapshots are kept; 0 takes none."
  type        = number
  default     = 7
  nullable    = false

  validation {
    condition     = var.backup_retention_days >= 0 && var.backup_retention_days <= 35
    error_message = "Write `backup_retention_days` from 0 to 35."
  }
}

variable "maintenance_window" {
  description = "When AWS may patch the cache, in UTC, such as `sun:04:00-sun:05:00`."
  type        = string
  default     = null
}

variable "apply_immediately" {
  description = <<-EOT
    Whether a change is made during the apply. Otherwise it waits for the maintenance window, and plans show it until
    then.
  EOT
  type        = bool
  default     = true
  nullable    = false
}

variable "tags" {
  description = "Tags for the cache and its groups."
  type        = map(string)
  default     = {}
  nullable    = false
}
