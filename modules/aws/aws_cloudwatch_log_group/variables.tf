variable "name" {
  description = "Name of the group, such as `/shop/audit`, unique in its region. Changing it replaces the group."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w/.#-]{1,512}$", var.name)) && !startswith(var.name, "aws/")
    error_message = "Write `name` as at most 512 letters, digits and `_/.#-`, not starting with `aws/`."
  }
}

variable "retention_days" {
  description = "Days for which logs are kept; 0 keeps them for ever."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = contains([0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653], var.retention_days)
    error_message = "Write `retention_days` as a period that CloudWatch offers, such as 7, 14, 30, 90, 180, 365 or 731."
  }
}

variable "log_group_class" {
  description = "`INFREQUENT_ACCESS` takes logs in at a lower price, but has no `metrics`. Changing it replaces the group."
  type        = string
  default     = "STANDARD"
  nullable    = false

  validation {
    condition     = contains(["STANDARD", "INFREQUENT_ACCESS"], var.log_group_class)
    error_message = "Write `log_group_class` as `STANDARD` or `INFREQUENT_ACCESS`."
  }
}

variable "kms_key_arn" {
  description = <<-EOT
    ARN of the KMS key that encrypts new logs. Its policy must admit `logs.REGION.amazonaws.com`. Without one, CloudWatch
    uses its own key.
  EOT
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "metrics" {
  description = <<-EOT
    Metrics, keyed by name. Each event that matches `pattern` adds `value`, which is a number or a field such as
    `$.bytes`.
  EOT
  type = map(object({
    pattern       = string
    namespace     = string
    value         = optional(string, "1")
    default_value = optional(number)
    unit          = optional(string, "None")
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(var.metrics) == 0 || var.log_group_class == "STANDARD"
    error_message = "Only a `STANDARD` group has `metrics`."
  }

  validation {
    condition     = !anytrue([for metric in var.metrics : startswith(metric.namespace, "AWS/")])
    error_message = "In `metrics`, write a `namespace` of your own, not one that starts with `AWS/`."
  }
}

variable "tags" {
  description = "Tags for the group."
  type        = map(string)
  default     = {}
  nullable    = false
}
