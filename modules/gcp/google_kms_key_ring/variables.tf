variable "name" {
  description = <<-EOT
    Name of the ring. Google keeps it when the entry is removed, so it cannot be used again without `import_id`.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_-]{1,63}$", var.name))
    error_message = "Write `name` with at most 63 letters, digits, `_` and `-`."
  }
}

variable "location" {
  description = "The location of the data that its keys protect: a region, a multi-region such as `europe`, or `global`."
  type        = string
  nullable    = false
}

variable "iam_members" {
  description = <<-EOT
    Grants on the ring and all its keys, keyed by name, such as of `roles/cloudkms.viewer`. Write
    `service_account_name`, or a `member` such as `group:team@example.com`.
  EOT
  type = map(object({
    role   = string
    member = string
  }))
  default  = {}
  nullable = false
}
