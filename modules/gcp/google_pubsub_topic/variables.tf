variable "name" {
  description = "Name of the topic. Changing it replaces the topic."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9._~+%-]{2,254}$", var.name)) && !startswith(var.name, "goog")
    error_message = "Write `name` with 3 to 255 letters, digits and `._~+%-`, starting with a letter and not with `goog`."
  }
}

variable "retention_days" {
  description = <<-EOT
    Days for which the topic keeps every message, so that it can be replayed. By default, only subscriptions keep
    messages.
  EOT
  type        = number
  default     = null

  validation {
    condition     = contains(range(1, 32), coalesce(var.retention_days, 1))
    error_message = "Write `retention_days` as a whole number from 1 to 31."
  }
}

variable "storage_regions" {
  description = <<-EOT
    Regions in which messages may be stored; by default, all that the organisation allows. Removing the list leaves the
    last one in force.
  EOT
  type        = set(string)
  default     = []
  nullable    = false
}

variable "encryption" {
  description = <<-EOT
    Your own key for messages, in place of Google's. Write `kms_key_name` for one that the repository manages. Pub/Sub's
    service agent needs `roles/cloudkms.cryptoKeyEncrypterDecrypter` on it.
  EOT
  type = object({
    kms_key_id = string
  })
  default = null
}

variable "iam_members" {
  description = <<-EOT
    Grants on the topic, keyed by name, such as of `roles/pubsub.publisher`. Write `service_account_name`, or a `member`
    such as `group:team@example.com`.
  EOT
  type = map(object({
    role   = string
    member = string
  }))
  default  = {}
  nullable = false
}

variable "labels" {
  description = "Labels for the topic."
  type        = map(string)
  default     = {}
  nullable    = false
}
