variable "name" {
  description = "Identifier of the database, unique in its region. It is part of the host name, and cannot safely be changed."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z](-?[a-z0-9])*$", var.name)) && length(var.name) <= 63
    error_message = "Write `name` as at most 63 lower-case letters, digits and single hyphens, from a letter to a letter or digit."
  }
}

variable "engine" {
  description = "`postgres`, `mysql` or `mariadb`. Changing it replaces the database."
  type        = string
  nullable    = false

  validation {
    condition     = contains(["postgres", "mysql", "mariadb"], var.engine)
    error_message = "Write `engine` as `postgres`, `mysql` or `mariadb`."
  }
}

variable "engine_version" {
  description = <<-EOT
    A major version, such as `17` for PostgreSQL or `8.4` for MySQL, whose minor upgrades AWS installs. A full version,
    such as `17.5`, turns those upgrades off.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex(var.engine == "postgres" ? "^[0-9]{2}(\\.|$)" : "^[0-9]+\\.[0-9]+", var.engine_version))
    error_message = "Write `engine_version` like `17` for PostgreSQL, `8.4` for MySQL or `11.4` for MariaDB."
  }
}

variable "instance_class" {
  description = "Size of the machine, such as `db.m7g.large`."
  type        = string
  default     = "db.t4g.micro"
  nullable    = false

  validation {
    condition     = can(regex("^db\\.[a-z0-9-]+\\.", var.instance_class))
    error_message = "Write `instance_class` like `db.t4g.micro` or `db.m7g.large`."
  }
}

variable "multi_az" {
  description = "Whether a standby waits in another zone, which doubles the price."
  type        = bool
  default     = false
  nullable    = false
}

variable "storage_type" {
  description = "Kind of disk."
  type        = string
  default     = "gp3"
  nullable    = false

  validation {
    condition     = contains(["gp2", "gp3", "io1", "io2"], var.storage_type)
    error_message = "Write `storage_type` as `gp2`, `gp3`, `io1` or `io2`."
  }
}

variable "allocated_storage" {
  description = "Size of the disk at the start, in GiB. It can never shrink."
  type        = number
  default     = 20
  nullable    = false

  validation {
    condition     = var.allocated_storage >= 20 && var.allocated_storage <= 65536
    error_message = "Write `allocated_storage` from 20 to 65536."
  }
}

variable "max_allocated_storage" {
  description = "Size in GiB to which the disk grows by itself; five times `allocated_storage` by default. 0 turns growth off."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.max_allocated_storage, 0) == 0 || try(var.max_allocated_storage >= 1.1 * var.allocated_storage, false)
    error_message = "Write `max_allocated_storage` at least 10% above `allocated_storage`, or as 0."
  }
}

variable "iops" {
  description = "Provisioned operations a second. `io1` and `io2` need it, and `gp3` takes it from 400 GiB."
  type        = number
  default     = null

  validation {
    condition     = var.iops == null ? startswith(var.storage_type, "gp") : startswith(var.storage_type, "io") || (var.storage_type == "gp3" && var.allocated_storage >= 400)
    error_message = "Write `iops` for `io1` and `io2`. Leave it out for `gp2`, and for `gp3` under 400 GiB."
  }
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
    Name of the subnet group that the module makes; `name` by default. A database cannot move to another group, so to
    import one, give its group's name.
  EOT
  type        = string
  default     = null
}

variable "security_group_ids" {
  description = <<-EOT
    IDs of the security groups that say who may reach the database. Write `security_group_names` instead for those that
    the repository manages.
  EOT
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.security_group_ids) > 0
    error_message = "Name at least one security group."
  }
}

variable "db_name" {
  description = "Name of the first database inside. Changing it replaces the database."
  type        = string
  default     = null

  validation {
    condition     = var.db_name == null || can(regex("^[A-Za-z]\\w{0,62}$", var.db_name))
    error_message = "Write `db_name` as a letter, followed by at most 62 letters, digits and underscores."
  }
}

variable "username" {
  description = "Name of the administrator. Changing it replaces the database."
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
  description = "ARN of the KMS key that encrypts the data. Without one, RDS uses its own key. Changing it replaces the database."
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
  description = "Days to which the database can be rolled back."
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
  description = "When AWS may patch the database, in UTC, such as `sun:04:00-sun:05:00`. It must not overlap `backup_window`."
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
  description = "Whether AWS refuses to delete the database. Turn it off, and apply that, before you remove the entry."
  type        = bool
  default     = true
  nullable    = false
}

variable "final_snapshot" {
  description = "Whether deleting the database leaves a snapshot called `NAME-final`. The delete fails if there is one already."
  type        = bool
  default     = true
  nullable    = false
}

variable "snapshot_identifier" {
  description = "A snapshot to start from, which also decides `db_name` and `username`. Changing it replaces the database."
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
  description = "Tags for the database and its groups."
  type        = map(string)
  default     = {}
  nullable    = false
}
