variable "name" {
  description = "Display name of the group. The apply identity needs `Group.ReadWrite.All` in Microsoft Graph, or `Group.Create` for groups that it owns."
  type        = string
  nullable    = false
}

variable "description" {
  description = "What the group is for."
  type        = string
  default     = null
}

variable "users" {
  description = <<-EOT
    Members, by their sign-in names. With this or `member_ids`, anyone who is not listed is removed; with neither,
    members are left alone. The plan and apply identities need `User.Read.All`.
  EOT
  type        = list(string)
  default     = null
}

variable "member_ids" {
  description = "Members, by object ID. Write `member_names` instead for identities, applications and groups that the repository manages."
  type        = list(string)
  default     = null
}

variable "membership_rule" {
  description = "A rule by which Entra chooses the members. It needs an Entra ID P1 licence. Adding or removing it replaces the group."
  type        = string
  default     = null

  validation {
    condition     = var.membership_rule == null || (var.users == null && var.member_ids == null && !var.assignable_to_role)
    error_message = "A group with a `membership_rule` cannot list members, or be `assignable_to_role`."
  }
}

variable "owner_ids" {
  description = "Owners, by object ID or as `owner_names`. By default, whoever creates the group owns it. Unless the apply identity may write every group, list it too."
  type        = list(string)
  default     = null

  validation {
    condition     = var.owner_ids == null ? true : length(var.owner_ids) > 0
    error_message = "A group needs an owner: list one, or leave `owner_ids` out."
  }
}

variable "assignable_to_role" {
  description = "Whether Entra's own administrator roles can be given to the group. Azure's roles do not need this. Changing it replaces the group."
  type        = bool
  default     = false
  nullable    = false
}
