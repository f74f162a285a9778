variable "name" {
  description = "Name of the repository. Changing it replaces the repository."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$", var.name))
    error_message = "Write `name` with at most 63 lower-case letters, digits and hyphens, starting with a letter."
  }
}

variable "description" {
  description = "What the repository is for."
  type        = string
  default     = null
}

variable "location" {
  description = "A region, or a multi-region such as `europe`. Changing it replaces the repository."
  type        = string
  nullable    = false
}

variable "format" {
  description = "What it holds. `DOCKER` serves Helm charts too. Changing it replaces the repository."
  type        = string
  default     = "DOCKER"
  nullable    = false

  validation {
    condition     = contains(["DOCKER", "MAVEN", "NPM", "PYTHON", "GO", "APT", "YUM", "GENERIC"], var.format)
    error_message = "Write `format` as `DOCKER`, `MAVEN`, `NPM`, `PYTHON`, `GO`, `APT`, `YUM` or `GENERIC`."
  }
}

variable "immutable_tags" {
  description = "Whether an image's tag can never be moved or removed."
  type        = bool
  default     = true
  nullable    = false
}

variable "delete_untagged_after_days" {
  description = <<-EOT
    Age at which an image without a tag is deleted, even if something runs it by its digest. By default, all are kept.
  EOT
  type        = number
  default     = null

  validation {
    condition     = var.delete_untagged_after_days == null || (var.format == "DOCKER" && coalesce(var.delete_untagged_after_days, 1) >= 1)
    error_message = "Write a `delete_untagged_after_days` of at least 1, and only with `format: DOCKER`: in other formats it would delete released versions."
  }
}

variable "encryption" {
  description = <<-EOT
    Your own key for the contents, in place of Google's. Write `kms_key_name` for one that the repository manages.
    Artifact Registry's service agent needs `roles/cloudkms.cryptoKeyEncrypterDecrypter` on it. Changing it replaces the
    repository.
  EOT
  type = object({
    kms_key_id = string
  })
  default = null
}

variable "iam_members" {
  description = <<-EOT
    Grants on the repository, keyed by name. Write `service_account_name`, `cluster_name` for a cluster's nodes, or a
    `member` such as `group:team@example.com`.
  EOT
  type = map(object({
    role   = string
    member = string
  }))
  default  = {}
  nullable = false
}

variable "labels" {
  description = "Labels for the repository."
  type        = map(string)
  default     = {}
  nullable    = false
}
