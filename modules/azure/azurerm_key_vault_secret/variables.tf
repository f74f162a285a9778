variable "name" {
  description = "Name of the secret. Changing it replaces the secret."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9-]{1,127}$", var.name))
    error_message = "Write `name` as at most 127 letters, digits and hyphens."
  }
}

variable "key_vault_id" {
  description = <<-EOT
    ID of the vault. Write `key_vault_name` instead for one that the repository manages, or `hub_name` for a hub's. The
    apply identity needs `Key Vault Secrets Officer` on it, and the plan identity `Key Vault Secrets User`.
  EOT
  type        = string
  nullable    = false
}

variable "value" {
  description = <<-EOT
    The value, as a `!secret` or a `!ref`. No plan notices a new one: raise `value_version` with it. An import reads
    the old value into its plan, and writes this one as a new version.
  EOT
  type        = string
  nullable    = false
  sensitive   = true
}

variable "value_version" {
  description = "Raise this to write `value` again, as a new version of the secret."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = var.value_version >= 1 && floor(var.value_version) == var.value_version
    error_message = "Write `value_version` as a whole number from 1."
  }
}

variable "content_type" {
  description = "What kind of value it is, for those who read it."
  type        = string
  default     = "text/plain"
  nullable    = false
}

variable "not_before_date" {
  description = "When the secret becomes valid."
  type        = string
  default     = null

  validation {
    condition     = var.not_before_date == null || can(regex("^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$", var.not_before_date))
    error_message = "Write `not_before_date` in UTC, such as 2030-01-31T00:00:00Z."
  }
}

variable "expiration_date" {
  description = "When the secret expires. Azure warns of that, but still gives the value out."
  type        = string
  default     = null

  validation {
    condition     = var.expiration_date == null || can(regex("^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$", var.expiration_date))
    error_message = "Write `expiration_date` in UTC, such as 2030-01-31T00:00:00Z."
  }
}

variable "tags" {
  description = "Tags for the secret."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(var.tags) <= 15
    error_message = "A secret takes at most 15 tags, counting `common_tags`."
  }
}
