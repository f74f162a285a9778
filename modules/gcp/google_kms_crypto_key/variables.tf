variable "name" {
  description = <<-EOT
    Name of the key. Google keeps it when the entry is removed, so it cannot be used again without `import_id`. A
    replacement under the same name destroys the key's versions, and then fails.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_-]{1,63}$", var.name))
    error_message = "Write `name` with at most 63 letters, digits, `_` and `-`."
  }
}

variable "key_ring" {
  description = "ID of the ring. Write `key_ring_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "purpose" {
  description = "What the key does. Another purpose needs a new key, with another name."
  type        = string
  default     = "ENCRYPT_DECRYPT"
  nullable    = false

  validation {
    condition     = contains(["ENCRYPT_DECRYPT", "ASYMMETRIC_SIGN", "ASYMMETRIC_DECRYPT", "MAC"], var.purpose)
    error_message = "Write `purpose` as `ENCRYPT_DECRYPT`, `ASYMMETRIC_SIGN`, `ASYMMETRIC_DECRYPT` or `MAC`."
  }
}

variable "algorithm" {
  description = "Algorithm of new versions, such as `EC_SIGN_P256_SHA256` for a key that signs."
  type        = string
  default     = "GOOGLE_SYMMETRIC_ENCRYPTION"
  nullable    = false

  validation {
    condition     = (var.purpose == "ENCRYPT_DECRYPT") == (var.algorithm == "GOOGLE_SYMMETRIC_ENCRYPTION")
    error_message = "Write an `algorithm` with every `purpose` but `ENCRYPT_DECRYPT`, which takes none."
  }
}

variable "protection_level" {
  description = "`HSM` keeps the key in hardware. Another level needs a new key, with another name."
  type        = string
  default     = "SOFTWARE"
  nullable    = false

  validation {
    condition     = contains(["SOFTWARE", "HSM"], var.protection_level)
    error_message = "Write `protection_level` as `SOFTWARE` or `HSM`."
  }
}

variable "rotation_days" {
  description = "Days between new versions of a key for `ENCRYPT_DECRYPT`. Older versions still decrypt."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = var.rotation_days > 1
    error_message = "Write a `rotation_days` of more than 1."
  }
}

variable "destroy_after_days" {
  description = "Days in which a destroyed version can be restored; 30 by default. Another number needs a new key, with another name."
  type        = number
  default     = null

  validation {
    condition     = contains(range(1, 121), coalesce(var.destroy_after_days, 30))
    error_message = "Write `destroy_after_days` as a whole number from 1 to 120."
  }
}

variable "iam_members" {
  description = <<-EOT
    Grants on the key, keyed by name, such as of `roles/cloudkms.cryptoKeyEncrypterDecrypter`. Write
    `service_account_name`, or a `member` such as `group:team@example.com`.
  EOT
  type = map(object({
    role   = string
    member = string
  }))
  default  = {}
  nullable = false
}

variable "labels" {
  description = "Labels for the key."
  type        = map(string)
  default     = {}
  nullable    = false
}
