variable "name" {
  description = "Identifier of the cluster, unique in its region. Changing it replaces the cluster."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z](-?[a-z0-9])*$", var.name)) && length(var.name) <= 50
    error_message = "Write `name` as at most 50 lower-case letters, digits and single hyphens, from a letter to a letter or digit."
  }
}

variable "engine" {
  description = "`aurora-postgresql` or `aurora-mysql`. Changing it replaces the cluster."
  type        = string
  nullable    = false

  validation {
    condition     = contains(["aurora-postgresql", "aurora-mysql"], var.engine)
    error_message = "Write `engine` as `aurora-postgresql` or `aurora-mysql`."
  }
}

variable "engine_version" {
  description = <<-EOT
    A major version, such as `17` for PostgreSQL or `8.0` for MySQL, whose minor upgrades AWS installs. A full version,
    such as `17.5` or `8.0.mysql_aurora.3.10.0`, turns those upgrades off.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex(var.engine == "aurora-mysql" ? "^[0-9]\\.[0-9]+" : "^[0-9]{2}(\\.|$)", var.engine_version))
    error_message = "Write `engine_version` like `17` for PostgreSQL, or `8.0` for MySQL."
  }
}

variable "instance_class" {
  description = "Size of each instance that names none, such as `db.r7g.large`."
  type        = string
  default     = "db.serverless"
  nullable    = false

  validation {
    condition     = can(regex("^db\\.", var.instance_class))
    error_message = "Write `instance_class` as `db.serverless`, or like `db.r7g.large`."
  }
}

variable "instances" {
  description = <<-EOT
    The instances, each called `NAME-KEY`. One writes and the others read, so add a second for a quick failover. A
    failover prefers the lowest `promotion_tier`, from 0 to 15.
  EOT
  type = map(object({
    instance_class = optional(string)
    promotion_tier = optional(number, 1)
  }))
  default  = { a = {} }
  nullable = false

  validation {
    condition     = length(var.instances) >= 1 && length(var.instances) <= 16 && alltrue([for name in keys(var.instances) : can(regex("^[a-z0-9](-?[a-z0-9])*$", name)) && length(name) <= 12])
    error_message = "Write 1 to 16 `instances`, each with a key of at most 12 lower-case letters, digits and single hyphens."
  }
}

variable "serverless" {
  description = <<-EOT
    The range of each `db.serverless` instance, in Aurora capacity units of about 2 GiB. With a minimum of 0, an idle
    instance pauses.
  EOT
  type = object({
    min_capacity = optional(number, 0.5)
    max_capacity = optional(number, 4)
  })
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for units in values(var.serverless) : units >= 0 && units <= 256 && floor(2 * units) == 2 * units]) && var.serverless.max_capacity >= max(1, var.serverless.min_capacity)
    error_message = "In `serverless`, write capacities in steps of 0.5 up to 256, with a `max_capacity` of at least 1 and at least `min_capacity`."
  }
}

variable "io_optimized" {
  description = <<-EOT
    Whether reads and writes are free, at a higher price for instances and storage. The provider cannot turn this off
    again, so do that in AWS too.
  EOT
  type        = bool
  default     = false
  nullable    = false
}

variable "subnet_ids" {
  description = "IDs of private subnets in at least two zones. Write `subnet_names` instead for those that the repository manages."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= 2
    error_message = "Name subnets in at least two zones: RDS needs them even for a database that runs in one."
  }
}

variable "subnet_group_name" {
  description = <<-EOT
    Name of the subnet group that the module makes; `name` by default. A cluster cannot move to another group, so to
    import one, give its group's name.
  EOT
  type        = string
  default     = null
}

variable "security_group_ids" {
  description = <<-EOT
    IDs of the security groups that say who may reach the cluster. Write `security_group_names` instead for those that the
    repository manages.
  EOT
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.security_group_ids) > 0
    error_message = "Name at least one security group."
  }
}

variable "db_name" {
  description = "Name of the first database inside. Changing it replaces the cluster."
  type        = string
  default     = null

  validation {
    condition     = var.db_name == null || can(regex("^[A-Za-z]\\w{0,62}$", var.db_name))
    error_message = "Write `db_name` as a letter, followed by at most 62 letters, digits and underscores."
  }
}

variable "username" {
  description = "Name of the administrator. Changing it replaces the cluster."
  type        = string
  default     = "dbadmin"
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z]\\w{0,15}$", var.username)) && var.username != "rdsadmin" && !(strcontains(var.engine, "postgres") && contains(["admin", "user"], var.username))
    error_message = "Write `username` as a letter, followed by at most 15 letters, digits and underscores. RDS reserves `rdsadmin`, and PostgreSQL also `admin` and `user`."
  }
}

variable "password" {
  description = <<-EOT
    The administrator's password, which is not stored in the state. Without one, RDS keeps a password in Secrets Manager
    and changes it every seven days, so a program must read it each time that it connects.
  EOT
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = var.password == null || can(regex("^[!#-.0-?A-~]{8,}$", var.password))
    error_message = "Give a `password` of at least 8 printable ASCII characters, with no space, slash, double quote or at sign."
  }
}

variable "password_version" {
  description = "Required with `password`, starting at 1. A new password is sent only when this number changes."
  type        = number
  default     = null

  validation {
    condition     = (var.password_version == null) == (var.password == null)
    error_message = "Write `password` and `password_version` together, and raise the version whenever the password changes."
  }
}

variable "iam_authentication" {
  description = "Whether database users may sign in with IAM tokens."
  type        = bool
  default     = true
  nullable    = false
}

variable "kms_key_arn" {
  description = "ARN of the KMS key that encrypts the data. Without one, RDS uses its own key. Changing it replaces the cluster."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "parameters" {
  description = <<-EOT
    The engine's settings, such as `{log_min_duration_statement: 500}`. A change takes effect at the next reboot. TLS is
    required unless you set `rds.force_ssl` or `require_secure_transport` here.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "backup_retention_days" {
  description = "Days to which the cluster can be rolled back."
  type        = number
  default     = 7
  nullable    = false

  validation {
    condition     = var.backup_retention_days >= 1 && var.backup_retention_days <= 35
    error_message = "Write `backup_retention_days` from 1 to 35."
  }
}

variable "backup_window" {
  description = "When the daily backup starts, in UTC, such as `02:00-03:00`. AWS picks a time by default."
  type        = string
  default     = null
}

variable "maintenance_window" {
  description = "When AWS may patch the cluster, in UTC, such as `sun:04:00-sun:05:00`. It must not overlap `backup_window`."
  type        = string
  default     = null
}

variable "apply_immediately" {
  description = <<-EOT
    Whether a change is made during the apply, even if it needs a restart. Otherwise it waits for the maintenance window,
    and plans show it until then.
  EOT
  type        = bool
  default     = true
  nullable    = false
}

variable "allow_major_version_upgrade" {
  description = "Whether `engine_version` may move to another major version, which cannot be undone."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.allow_major_version_upgrade || var.apply_immediately
    error_message = "Leave `apply_immediately` on for a major upgrade: the old parameter group can be deleted only once the upgrade is done."
  }
}

variable "deletion_protection" {
  description = "Whether AWS refuses to delete the cluster. Turn it off, and apply that, before you remove the entry."
  type        = bool
  default     = true
  nullable    = false
}

variable "final_snapshot" {
  description = "Whether deleting the cluster leaves a snapshot called `NAME-final`. The delete fails if there is one already."
  type        = bool
  default     = true
  nullable    = false
}

variable "snapshot_identifier" {
  description = "A snapshot to start from, which also decides `db_name` and `username`. Changing it replaces the cluster."
  type        = string
  default     = null
}

variable "performance_insights" {
  description = "Whether Performance Insights records the load. The smallest MySQL classes do not offer it."
  type        = bool
  default     = false
  nullable    = false
}

variable "log_retention_days" {
  description = "Days for which logs are kept; 0 keeps them for ever."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = contains([0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653], var.log_retention_days)
    error_message = "Write `log_retention_days` as a period that CloudWatch offers, such as 7, 14, 30, 90, 180, 365 or 731."
  }
}

variable "tags" {
  description = "Tags for the cluster, its instances and its groups."
  type        = map(string)
  default     = {}
  nullable    = false
}
