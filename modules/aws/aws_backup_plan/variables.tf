variable "name" {
  description = <<-EOT
    Name of the plan and of its vault, unique in their region. Changing it replaces both, and AWS refuses to delete a
    vault that holds backups.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w-]{2,50}$", var.name))
    error_message = "Write `name` as 2 to 50 letters, digits, hyphens and underscores."
  }
}

variable "rules" {
  description = <<-EOT
    Schedules, keyed by name. `cold_storage_days` is the age at which a backup moves to cheaper storage. `continuous`
    allows a restore to any second, where the service offers that. `copy_to_vault_arns` are vaults in other regions or
    accounts.
  EOT
  type = map(object({
    schedule           = optional(string, "cron(0 3 * * ? *)")
    timezone           = optional(string, "Etc/UTC")
    retention_days     = optional(number, 35)
    cold_storage_days  = optional(number)
    continuous         = optional(bool, false)
    copy_to_vault_arns = optional(list(string), [])
  }))
  default  = { daily = {} }
  nullable = false

  validation {
    condition     = length(var.rules) > 0 && alltrue([for name, rule in var.rules : can(regex("^[\\w.-]{1,50}$", name)) && can(regex("^cron\\((\\S+ ){5}\\S+\\)$", rule.schedule))])
    error_message = "Write at least one rule, with a key of at most 50 letters, digits and `_.-`, and a `schedule` of six fields, such as `cron(0 3 * * ? *)`."
  }

  validation {
    condition     = alltrue([for rule in var.rules : rule.retention_days >= try(rule.cold_storage_days + 90, 1)])
    error_message = "In `rules`, write `retention_days` from 1, and at least 90 above `cold_storage_days`."
  }

  validation {
    condition     = alltrue([for rule in var.rules : rule.retention_days <= 35 if rule.continuous])
    error_message = "In `rules`, a `continuous` backup is kept for at most 35 days."
  }
}

variable "resource_tags" {
  description = "Backs up each resource of the region that has any one of these tags, if AWS Backup is turned on for its service."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(var.resource_tags) + length(var.resource_arns) > 0
    error_message = "Say what to back up, with `resource_tags` or `resource_arns`."
  }
}

variable "resource_arns" {
  description = "ARNs of more resources to back up, which may end in `*`."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "kms_key_arn" {
  description = "ARN of the vault's KMS key. Without one, AWS Backup uses its own key. Changing it replaces the vault."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what the role may do."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the plan, its vault and its role."
  type        = map(string)
  default     = {}
  nullable    = false
}
