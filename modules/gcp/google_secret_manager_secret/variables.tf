variable "name" {
  description = "Name of the secret. Changing it replaces the secret."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_-]{1,255}$", var.name))
    error_message = "Write `name` with at most 255 letters, digits, `_` and `-`."
  }
}

variable "secret_data" {
  description = "The value, from `!secret`. Leave it out if something else adds the versions."
  type        = string
  default     = null
  sensitive   = true
}

variable "secret_data_version" {
  description = <<-EOT
    A number that goes with `secret_data`. A plan cannot see the value change, so raise this to store a new one. Earlier
    versions stay enabled until you disable them.
  EOT
  type        = number
  default     = null

  validation {
    condition     = (var.secret_data_version == null) == (var.secret_data == null) && coalesce(var.secret_data_version, 1) >= 1
    error_message = "Write `secret_data` and `secret_data_version` together, starting the version at 1."
  }
}

variable "replicas" {
  description = <<-EOT
    The regions that hold the secret, all with your own keys if you wish, as `encryption: {kms_key_name: NAME}`. By
    default, Google chooses them. Changing the regions replaces the secret.
  EOT
  type = map(object({
    encryption = optional(object({ kms_key_id = string }))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = length(distinct([for replica in var.replicas : replica.encryption == null])) <= 1
    error_message = "Give `encryption` to all of `replicas`, or to none."
  }
}

variable "iam_members" {
  description = <<-EOT
    Grants on the secret, keyed by name, such as of `roles/secretmanager.secretAccessor`. Write `service_account_name`,
    or a `member` such as `group:team@example.com`.
  EOT
  type = map(object({
    role   = string
    member = string
  }))
  default  = {}
  nullable = false
}

variable "labels" {
  description = "Labels for the secret."
  type        = map(string)
  default     = {}
  nullable    = false
}
