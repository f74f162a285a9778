variable "name" {
  description = "Name of the secret, unique in its region. Changing it replaces the secret."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w/+=.@-]{1,512}$", var.name))
    error_message = "Write `name` as at most 512 letters, digits and `/_+=.@-`."
  }
}

variable "description" {
  description = "What the secret is for."
  type        = string
  default     = null
}

variable "value" {
  description = <<-EOT
    The value, such as `!secret NAME`. With neither this nor `generate`, the secret starts empty, and someone sets its
    value in AWS.
  EOT
  type        = string
  default     = null
  sensitive   = true
}

variable "generate" {
  description = <<-EOT
    Makes a random value of letters and digits, and with `special` of punctuation too. Only readers of the secret ever see
    it.
  EOT
  type = object({
    length  = optional(number, 32)
    special = optional(bool, false)
  })
  default = null

  validation {
    condition     = var.generate == null || var.value == null
    error_message = "Write `value` or `generate`, not both."
  }
}

variable "value_version" {
  description = "Required with `value` or `generate`, starting at 1. A new value is written only when this number changes."
  type        = number
  default     = null

  validation {
    condition     = (var.value_version == null) == (var.value == null && var.generate == null)
    error_message = "Write `value_version` together with `value` or `generate`, and raise it whenever the value must change."
  }
}

variable "reader_arns" {
  description = <<-EOT
    ARNs of roles or account roots that may read the value. Write `reader_names` instead for roles that the repository
    manages. A reader in another account also needs the use of `kms_key_arn`.
  EOT
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for arn in var.reader_arns : can(regex("^arn:[^:]+:iam::[0-9]{12}:[^*]+$", arn))])
    error_message = "Write each of `reader_arns` in full and without `*`, such as arn:aws:iam::123456789012:role/app."
  }
}

variable "kms_key_arn" {
  description = "ARN of the KMS key that encrypts the value. Without one, Secrets Manager uses its own key."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "replicas" {
  description = "Copies, keyed by region, each with a key of that region or none."
  type = map(object({
    kms_key_arn = optional(string)
  }))
  default  = {}
  nullable = false
}

variable "recovery_window_in_days" {
  description = "Days in which a deleted secret can be restored, and its name stays taken. 0 deletes it at once."
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = var.recovery_window_in_days == 0 || (var.recovery_window_in_days >= 7 && var.recovery_window_in_days <= 30)
    error_message = "Write `recovery_window_in_days` from 7 to 30, or as 0."
  }
}

variable "tags" {
  description = "Tags for the secret."
  type        = map(string)
  default     = {}
  nullable    = false
}
