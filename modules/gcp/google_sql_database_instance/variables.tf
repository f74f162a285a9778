variable "name" {
  description = "Name of the server. Changing it replaces the server."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,65}[a-z0-9])?$", var.name))
    error_message = "Write `name` with at most 67 lower-case letters, digits and hyphens, starting with a letter."
  }
}

variable "region" {
  description = "Region; the provider's by default. Changing it replaces the server."
  type        = string
  default     = null
}

variable "database_version" {
  description = "Engine and version, such as `POSTGRES_17` or `MYSQL_8_4`. Raising it upgrades the server in place."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^(POSTGRES|MYSQL)_[0-9_]+$", var.database_version))
    error_message = "Write `database_version` like `POSTGRES_17` or `MYSQL_8_4`. For SQL Server, use `resource.google_sql_database_instance`."
  }
}

variable "tier" {
  description = <<-EOT
    Size, such as `db-g1-small` or `db-custom-CPUS-MEBIBYTES`. One such as `db-perf-optimized-N-2` chooses the
    Enterprise Plus edition. Changing it restarts the server.
  EOT
  type        = string
  default     = "db-custom-1-3840"
  nullable    = false
}

variable "availability_type" {
  description = "`REGIONAL` keeps a standby in a second zone, at twice the price."
  type        = string
  default     = "ZONAL"
  nullable    = false

  validation {
    condition     = contains(["ZONAL", "REGIONAL"], var.availability_type)
    error_message = "Write `availability_type` as `ZONAL` or `REGIONAL`."
  }
}

variable "private_network" {
  description = <<-EOT
    ID of a network that has private services access. Write `service_connection_name` instead for a connection that the
    repository manages.
  EOT
  type        = string
  nullable    = false
}

variable "ssl_mode" {
  description = <<-EOT
    `TRUSTED_CLIENT_CERTIFICATE_REQUIRED` admits the Cloud SQL Auth Proxy, Google's connectors and clients that have a
    certificate. `ENCRYPTED_ONLY` admits any client that uses TLS.
  EOT
  type        = string
  default     = "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"
  nullable    = false

  validation {
    condition     = contains(["TRUSTED_CLIENT_CERTIFICATE_REQUIRED", "ENCRYPTED_ONLY"], var.ssl_mode)
    error_message = "Write `ssl_mode` as `TRUSTED_CLIENT_CERTIFICATE_REQUIRED` or `ENCRYPTED_ONLY`."
  }
}

variable "initial_disk_size" {
  description = "Size of the disk in GB when the server is made. It then grows by itself, and a change here does nothing."
  type        = number
  default     = 10
  nullable    = false

  validation {
    condition     = var.initial_disk_size >= 10
    error_message = "Write an `initial_disk_size` of at least 10."
  }
}

variable "disk_autoresize_limit" {
  description = "Size in GB beyond which the disk does not grow; 0 for no limit."
  type        = number
  default     = 0
  nullable    = false
}

variable "backup" {
  description = <<-EOT
    Daily backups: how many are kept, when they start in UTC, and their region, by default the nearest multi-region. Any
    moment of the last seven days can be restored too. Backups outlive the server until they expire.
  EOT
  type = object({
    days       = optional(number, 14)
    start_time = optional(string, "01:00")
    location   = optional(string)
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.backup.days >= 7 && var.backup.days <= 365 && can(regex("^([01][0-9]|2[0-3]):[0-5][0-9]$", var.backup.start_time))
    error_message = "Write `backup.days` from 7 to 365, and `backup.start_time` as HH:MM."
  }
}

variable "maintenance_window" {
  description = "When Google may restart the server: `day` from 1 for Monday to 7, and `hour` in UTC."
  type = object({
    day  = optional(number, 7)
    hour = optional(number, 5)
  })
  default  = {}
  nullable = false
}

variable "database_flags" {
  description = "The engine's settings, laid over those that turn on IAM sign-in and logging. Some restart the server."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "databases" {
  description = "Names of the databases."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "iam_users" {
  description = <<-EOT
    Those who sign in with their Google identity and no password, keyed by name. Write `service_account_name`, or a
    `member` such as `group:team@example.com`. A user has no rights to data without `database_roles`, such as
    `cloudsqlsuperuser`, or a `GRANT`.
  EOT
  type = map(object({
    member         = string
    database_roles = optional(list(string))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for user in var.iam_users : can(regex("^(serviceAccount|user|group):[^:A-Z]+@[^:A-Z]+$", user.member))])
    error_message = "Write each `member` of `iam_users` as `serviceAccount:`, `user:` or `group:`, and an email address in lower case."
  }
}

variable "password_users" {
  description = <<-EOT
    Administrators who sign in with a password, keyed by user name. A password comes from `!secret`, and stays out of
    the state, so a plan cannot see it change: raise `password_version` to send a new one.
  EOT
  type = map(object({
    password         = string
    password_version = optional(number, 1)
  }))
  default   = {}
  nullable  = false
  sensitive = true
}

variable "encryption" {
  description = <<-EOT
    Your own key for the disk and the backups, in place of Google's. Write `kms_key_name` for one that the repository
    manages. Cloud SQL's service agent needs `roles/cloudkms.cryptoKeyEncrypterDecrypter` on it. Changing it replaces
    the server.
  EOT
  type = object({
    kms_key_id = string
  })
  default = null
}

variable "deletion_protection" {
  description = "Whether deleting the server fails. To delete it, apply `false` first."
  type        = bool
  default     = true
  nullable    = false
}

variable "labels" {
  description = "Labels for the server."
  type        = map(string)
  default     = {}
  nullable    = false
}
