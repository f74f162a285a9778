variable "name" {
  description = "Name of the policy, unique in its account. Changing it replaces the policy."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,128}$", var.name))
    error_message = "Write `name` with at most 128 letters, digits and `_+=,.@-`."
  }
}

variable "path" {
  description = "Path of the policy. Changing it replaces the policy."
  type        = string
  default     = "/"
  nullable    = false

  validation {
    condition     = can(regex("^/(\\S+/)?$", var.path))
    error_message = "Start and end `path` with a slash."
  }
}

variable "description" {
  description = "What the policy is for. Changing it replaces the policy."
  type        = string
  default     = null
}

variable "policy" {
  description = "The policy as JSON, from `!json` or `!file`. `Version` may be left out."
  type        = string
  nullable    = false

  validation {
    condition     = can(jsondecode(var.policy).Statement)
    error_message = "Write `policy` as a JSON document with a `Statement`, such as `!json {Statement: [...]}` or `!file policy.json`."
  }

  validation {
    condition     = !anytrue([for statement in try(flatten([jsondecode(var.policy).Statement]), []) : can(statement.Principal) || can(statement.NotPrincipal)])
    error_message = "Remove `Principal` from `policy`: a managed policy applies to whoever it is attached to."
  }

  validation {
    condition     = length(replace(var.policy, "/\\s/", "")) <= 6144
    error_message = "IAM takes at most 6,144 characters in a policy, not counting white space. Split `policy` in two."
  }
}

variable "roles" {
  description = "Names in AWS of the roles that get the policy. Write `role_names` instead for those that the repository manages."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "groups" {
  description = "Names of the IAM groups that get the policy."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "tags" {
  description = "Tags for the policy."
  type        = map(string)
  default     = {}
  nullable    = false
}
