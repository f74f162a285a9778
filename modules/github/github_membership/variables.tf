variable "name" {
  description = <<-EOT
    The person's login. For someone who is a member already, the entry sets their role, so list each owner as `admin`.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9][A-Za-z0-9_-]{0,38}$", var.name))
    error_message = "Write `name` as a GitHub login, not an email address."
  }
}

variable "role" {
  description = "`admin` makes the person an owner of the organisation."
  type        = string
  default     = "member"
  nullable    = false

  validation {
    condition     = contains(["member", "admin"], var.role)
    error_message = "Write `role` as `member` or `admin`."
  }
}

variable "downgrade_on_destroy" {
  description = "Whether removing the entry leaves the person as an ordinary member."
  type        = bool
  default     = false
  nullable    = false
}
