variable "name" {
  description = "Name of the dataset. Changing it replaces the dataset."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_]+$", var.name))
    error_message = "Write `name` with letters, digits and `_`: BigQuery takes no hyphens."
  }
}

variable "description" {
  description = "What the dataset holds."
  type        = string
  default     = null
}

variable "location" {
  description = "A region, or a multi-region such as `EU`. Changing it replaces the dataset."
  type        = string
  nullable    = false
}

variable "access" {
  description = <<-EOT
    Who is a `READER`, `WRITER` or `OWNER`, keyed by name. Write `service_account_name`, or a `member` such as
    `group:team@example.com`. Any other grant on the dataset is removed, while roles on the project still count.
  EOT
  type = map(object({
    role   = string
    member = string
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for grant in var.access :
      contains(["READER", "WRITER", "OWNER"], grant.role) && can(regex("^(serviceAccount|user|group|domain):[^:]+$", grant.member))
    ])
    error_message = "In `access`, write each `role` as `READER`, `WRITER` or `OWNER`, and start each `member` with `serviceAccount:`, `user:`, `group:` or `domain:`."
  }
}

variable "authorized_views" {
  description = "Views, as PROJECT.DATASET.VIEW, that may read this dataset for people who cannot."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for view in var.authorized_views : length(split(".", view)) == 3])
    error_message = "Write each of `authorized_views` as PROJECT.DATASET.VIEW."
  }
}

variable "table_expiration_days" {
  description = "Age at which a new table is deleted. By default, tables are kept."
  type        = number
  default     = null
}

variable "partition_expiration_days" {
  description = "Age at which a partition of a new table is deleted. By default, partitions are kept."
  type        = number
  default     = null
}

variable "encryption" {
  description = <<-EOT
    Your own key for new tables, in place of Google's. Write `kms_key_name` for one that the repository manages.
    BigQuery's encryption account needs `roles/cloudkms.cryptoKeyEncrypterDecrypter` on it.
  EOT
  type = object({
    kms_key_id = string
  })
  default = null
}

variable "delete_contents_on_destroy" {
  description = "Whether deleting the dataset deletes its tables too, rather than failing."
  type        = bool
  default     = false
  nullable    = false
}

variable "labels" {
  description = "Labels for the dataset."
  type        = map(string)
  default     = {}
  nullable    = false
}
