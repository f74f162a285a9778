variable "group_name" {
  description = <<-EOT
    Display name of an Entra security group. The plan and apply identities must be able to read groups in Microsoft
    Graph.
  EOT
  type        = string
  default     = null
}

variable "group_object_id" {
  description = "Object ID of an Entra group. Write `entra_group_name` instead for one that the repository manages."
  type        = string
  default     = null
}

variable "principal_id" {
  description = <<-EOT
    Object ID of who gets the role. For what the repository manages, write `identity_name` (a user-assigned identity
    or an application), `system_identity_name` (a machine, app or cluster) or `kubelet_identity_name` (the nodes of a
    cluster) instead.
  EOT
  type        = string
  default     = null

  validation {
    condition     = length(compact([var.principal_id, var.group_name, var.group_object_id])) == 1
    error_message = "Write exactly one of `group_name`, `entra_group_name`, `identity_name` and `principal_id`."
  }
}

variable "principal_type" {
  description = "What `principal_id` is: `ServicePrincipal`, `Group` or `User`."
  type        = string
  default     = "ServicePrincipal"
  nullable    = false

  validation {
    condition     = contains(["ServicePrincipal", "Group", "User"], var.principal_type)
    error_message = "Write `principal_type` as `ServicePrincipal`, `Group` or `User`."
  }
}

variable "scope" {
  description = <<-EOT
    ID of what the role covers. Write `scope_name` instead for a catalog entry, as `TYPE.NAME` if several have that
    name, `storage_share_name` for a file share, or `key_vault_secret_name` for one secret.
  EOT
  type        = string
  default     = null

  validation {
    condition     = (var.scope != null) != var.subscription
    error_message = "Write exactly one of `scope_name`, `scope` and `subscription: true`."
  }
}

variable "subscription" {
  description = "Whether the role covers the entry's whole subscription."
  type        = bool
  default     = false
  nullable    = false
}

variable "role_definition_name" {
  description = "Name of a built-in or custom role, such as `Reader`."
  type        = string
  nullable    = false
}

variable "condition" {
  description = "A condition that narrows the role, in version 2.0 of the syntax."
  type        = string
  default     = null
}

variable "description" {
  description = "Why the role is given."
  type        = string
  default     = null
}
