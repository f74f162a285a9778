variable "name" {
  description = "UID of the folder, which is part of its URL. Changing it replaces the folder."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_-]{1,40}$", var.name))
    error_message = "Write `name` with at most 40 letters, digits, `_` and `-`; the text that people see goes in `title`."
  }
}

variable "title" {
  description = "Name that people see; `name` by default."
  type        = string
  default     = null
}

variable "parent_folder_uid" {
  description = <<-EOT
    UID of the folder that holds this one. Write `parent_folder_name` instead for one that the repository manages.
  EOT
  type        = string
  default     = null
}

variable "permissions" {
  description = <<-EOT
    Who may `View`, `Edit` or `Admin` the folder, keyed by name: a `role`, which is `Viewer` or `Editor`, a team or a
    user. Any other grant on the folder is removed, so list the provider's service account unless it is an administrator.
    Without this, Grafana's defaults hold.
  EOT
  type = map(object({
    permission = string
    role       = optional(string)
    team_id    = optional(string)
    user_id    = optional(string)
  }))
  default = null

  validation {
    condition = var.permissions == null ? true : alltrue([
      for grant in var.permissions :
      contains(["View", "Edit", "Admin"], grant.permission) && length(compact([grant.role, grant.team_id, grant.user_id])) == 1
    ])
    error_message = "Give each of `permissions` a `permission` of `View`, `Edit` or `Admin`, and one of `role`, `team_id` and `user_id`."
  }
}

variable "prevent_destroy_if_not_empty" {
  description = "Whether deleting the folder fails while it holds anything."
  type        = bool
  default     = true
  nullable    = false
}
