variable "name" {
  description = "Name of the ruleset. Do not add a merge queue to it by hand: the pinned provider crashes on reading one."
  type        = string
  nullable    = false
}

variable "repository" {
  description = <<-EOT
    Name of the repository. Write `repository_name` instead for one that is managed here, so that it is made first.
  EOT
  type        = string
  nullable    = false
}

variable "target" {
  description = "Whether the rules are for branches or for tags."
  type        = string
  default     = "branch"
  nullable    = false

  validation {
    condition     = contains(["branch", "tag"], var.target)
    error_message = "Write `target` as `branch` or `tag`."
  }
}

variable "enforcement" {
  description = "`evaluate`, which needs GitHub Enterprise, only reports what the rules would refuse."
  type        = string
  default     = "active"
  nullable    = false

  validation {
    condition     = contains(["active", "evaluate", "disabled"], var.enforcement)
    error_message = "Write `enforcement` as `active`, `evaluate` or `disabled`."
  }
}

variable "include" {
  description = <<-EOT
    Patterns of the branches or tags, such as `release/*`, `~DEFAULT_BRANCH` or `~ALL`. By default, the default branch,
    or every tag.
  EOT
  type        = list(string)
  default     = null

  validation {
    condition     = try(length(var.include), 1) > 0
    error_message = "Give `include` a pattern, or leave it out: an empty list would protect nothing."
  }
}

variable "exclude" {
  description = "Patterns to which the rules do not apply."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "pull_request" {
  description = "What a change to a branch needs. Tags have no pull requests."
  type = object({
    required                        = optional(bool, true)
    approvals                       = optional(number, 1)
    dismiss_stale_reviews           = optional(bool, true)
    require_code_owner_review       = optional(bool, false)
    require_last_push_approval      = optional(bool, false)
    require_conversation_resolution = optional(bool, false)
  })
  default  = {}
  nullable = false

  validation {
    condition     = contains(range(11), var.pull_request.approvals)
    error_message = "Write `pull_request.approvals` from 0 to 10."
  }
}

variable "required_status_checks" {
  description = "Names of the checks that must pass."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "strict" {
  description = "Whether those checks must have run on a branch that is up to date."
  type        = bool
  default     = true
  nullable    = false
}

variable "restrict_creation" {
  description = "Whether only those in `bypass` may create a branch or tag that matches."
  type        = bool
  default     = false
  nullable    = false
}

variable "restrict_updates" {
  description = "Whether only those in `bypass` may move one. By default, that holds for tags and not for branches."
  type        = bool
  default     = null
}

variable "allows_deletions" {
  description = "Whether it may be deleted."
  type        = bool
  default     = false
  nullable    = false
}

variable "allows_force_pushes" {
  description = "Whether its history may be rewritten."
  type        = bool
  default     = false
  nullable    = false
}

variable "required_linear_history" {
  description = "Whether merge commits are refused."
  type        = bool
  default     = false
  nullable    = false
}

variable "require_signed_commits" {
  description = "Whether commits need a verified signature."
  type        = bool
  default     = false
  nullable    = false
}

variable "bypass" {
  description = <<-EOT
    Who may skip the rules, `always` or only in a `pull_request`. Write `team_names` for teams that are managed here.
    GitHub hides this list from the plan identity, so no plan shows a change made by hand, and an import keeps the list
    that GitHub has. Changing it here replaces the ruleset. If it was not empty, the pipeline then asks for a `volatile`
    item.
  EOT
  type = object({
    roles    = optional(set(string), [])
    team_ids = optional(list(string), [])
    app_ids  = optional(set(number), [])
    mode     = optional(string, "always")
  })
  default  = {}
  nullable = false

  validation {
    condition     = length(setsubtract(var.bypass.roles, ["admin", "maintain", "write"])) == 0
    error_message = "Write each of `bypass.roles` as `admin`, `maintain` or `write`."
  }

  validation {
    condition     = var.bypass.mode == "always" || (var.bypass.mode == "pull_request" && var.target == "branch")
    error_message = "Write `bypass.mode` as `always`, or for branches as `pull_request`."
  }
}
