variable "name" {
  description = "Name of the file system, which becomes its `Name` tag."
  type        = string
  nullable    = false
}

variable "subnets" {
  description = <<-EOT
    Subnets that get a mount target, at most one in each zone; `name` only labels the target. Write `subnet_names` instead
    for those that the repository manages.
  EOT
  type = list(object({
    name = string
    id   = string
  }))
  nullable = false

  validation {
    condition     = length(var.subnets) > 0 && length(distinct(var.subnets[*].name)) == length(var.subnets)
    error_message = "List at least one subnet, each once, and give different subnets different names."
  }
}

variable "security_group_ids" {
  description = <<-EOT
    IDs of the security groups that say who may reach port 2049. Write `security_group_names` instead for those that the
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
  description = "ARN of the KMS key that encrypts the files. Without one, EFS uses its own key. Changing it replaces the file system."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "require_iam" {
  description = <<-EOT
    Whether a client must mount as an IAM role that allows `elasticfilesystem:ClientMount`. Otherwise the security groups
    alone decide.
  EOT
  type        = bool
  default     = false
  nullable    = false
}

variable "throughput_mode" {
  description = "`elastic` is billed by use, and `bursting` grows with the size of the files."
  type        = string
  default     = "elastic"
  nullable    = false

  validation {
    condition     = contains(["elastic", "bursting"], var.throughput_mode)
    error_message = "Write `throughput_mode` as `elastic` or `bursting`."
  }
}

variable "infrequent_access_days" {
  description = "Days without use after which a file moves to cheaper, slower storage; 0 never moves one."
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = contains([0, 1, 7, 14, 30, 60, 90, 180, 270, 365], var.infrequent_access_days)
    error_message = "Write `infrequent_access_days` as 0, 1, 7, 14, 30, 60, 90, 180, 270 or 365."
  }
}

variable "backups" {
  description = "Whether AWS Backup takes a daily backup, and keeps it for 35 days."
  type        = bool
  default     = true
  nullable    = false
}

variable "access_points" {
  description = <<-EOT
    Access points, keyed by name. Each confines its clients to the folder `path`, which is `/NAME` by default, as one
    user. A missing folder is made with `permissions`.
  EOT
  type = map(object({
    path        = optional(string)
    uid         = optional(number, 1000)
    gid         = optional(number, 1000)
    permissions = optional(string, "750")
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for point in var.access_points : can(regex("^[0-7]{3,4}$", point.permissions)) && startswith(coalesce(point.path, "/"), "/")])
    error_message = "In `access_points`, start `path` with a slash, and write `permissions` in octal, such as 750."
  }
}

variable "tags" {
  description = "Tags for the file system and its access points."
  type        = map(string)
  default     = {}
  nullable    = false
}
