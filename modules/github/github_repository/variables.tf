variable "name" {
  description = "Name of the repository, without its owner."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w.-]{1,100}$", var.name))
    error_message = "Write `name` without the owner, with at most 100 letters, digits and `._-`."
  }
}

variable "description" {
  description = "What the repository is for."
  type        = string
  default     = null
}

variable "homepage_url" {
  description = "Link shown beside the description."
  type        = string
  default     = null
}

variable "visibility" {
  description = "Who can see the repository."
  type        = string
  default     = "private"
  nullable    = false

  validation {
    condition     = contains(["private", "internal", "public"], var.visibility)
    error_message = "Write `visibility` as `private`, `internal` or `public`."
  }
}

variable "topics" {
  description = "Topics, in lower case."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "has_issues" {
  description = "Whether the repository has issues."
  type        = bool
  default     = true
  nullable    = false
}

variable "has_discussions" {
  description = "Whether the repository has discussions."
  type        = bool
  default     = false
  nullable    = false
}

variable "has_projects" {
  description = "Whether the repository has projects."
  type        = bool
  default     = false
  nullable    = false
}

variable "has_wiki" {
  description = "Whether the repository has a wiki."
  type        = bool
  default     = false
  nullable    = false
}

variable "is_template" {
  description = "Whether others can start from this repository."
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_squash_merge" {
  description = "Whether pull requests can be squashed."
  type        = bool
  default     = true
  nullable    = false
}

variable "allow_merge_commit" {
  description = "Whether pull requests can be merged with a merge commit."
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_rebase_merge" {
  description = "Whether pull requests can be rebased."
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_auto_merge" {
  description = "Whether a pull request can merge itself once it may."
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_update_branch" {
  description = "Whether GitHub offers to update a branch that is behind."
  type        = bool
  default     = true
  nullable    = false
}

variable "delete_branch_on_merge" {
  description = "Whether a merged branch is deleted."
  type        = bool
  default     = true
  nullable    = false
}

variable "web_commit_signoff_required" {
  description = "Whether commits made in the browser need a sign-off."
  type        = bool
  default     = false
  nullable    = false
}

variable "vulnerability_alerts" {
  description = "Whether Dependabot reports vulnerable dependencies."
  type        = bool
  default     = true
  nullable    = false
}

variable "archived" {
  description = "Whether the repository is read-only."
  type        = bool
  default     = false
  nullable    = false
}

variable "archive_on_destroy" {
  description = "Whether removing the entry archives the repository rather than deleting it."
  type        = bool
  default     = true
  nullable    = false
}

variable "auto_init" {
  description = "Whether a new repository gets a first commit, and so a default branch."
  type        = bool
  default     = true
  nullable    = false
}

variable "gitignore_template" {
  description = "A new repository's .gitignore, such as `Terraform`."
  type        = string
  default     = null
}

variable "license_template" {
  description = "A new repository's licence, such as `mit`."
  type        = string
  default     = null
}

variable "template" {
  description = "The template that a new repository starts from."
  type = object({
    owner      = string
    repository = string
  })
  default = null
}

variable "security_and_analysis" {
  description = "Scanning, which needs a licence unless the repository is public. Leave out `advanced_security` for a public one."
  type = object({
    advanced_security               = optional(bool)
    secret_scanning                 = optional(bool, true)
    secret_scanning_push_protection = optional(bool, true)
  })
  default = null
}

variable "default_branch" {
  description = "An existing branch to make the default, instead of the organisation's usual one."
  type        = string
  default     = null
}

variable "branch_protections" {
  description = <<-EOT
    Protection, keyed by branch pattern; `main` by default. `strict` makes a branch be up to date before its checks
    count. A private repository needs a paid plan for any; `{}` is none. Trivy's `GIT-0004` asks for
    `require_signed_commits` in each.
  EOT
  type = map(object({
    require_pull_request            = optional(bool, true)
    required_approving_review_count = optional(number, 1)
    dismiss_stale_reviews           = optional(bool, true)
    require_code_owner_reviews      = optional(bool, false)
    require_last_push_approval      = optional(bool, false)
    required_status_checks          = optional(set(string), [])
    strict                          = optional(bool, true)
    enforce_admins                  = optional(bool, true)
    require_conversation_resolution = optional(bool, true)
    require_signed_commits          = optional(bool, false)
    required_linear_history         = optional(bool, false)
    allows_force_pushes             = optional(bool, false)
    allows_deletions                = optional(bool, false)
  }))
  default  = { main = {} }
  nullable = false

  validation {
    condition     = alltrue([for rule in var.branch_protections : contains(range(7), rule.required_approving_review_count)])
    error_message = "In `branch_protections`, write `required_approving_review_count` from 0 to 6."
  }
}

variable "teams" {
  description = <<-EOT
    Teams' access. Write `team_name`, or `team` with a label and the ID or slug of a team that is managed elsewhere.
    `permission` is `pull`, `triage`, `push`, `maintain`, `admin` or a custom role.
  EOT
  type = list(object({
    team = object({
      name = string
      id   = string
    })
    permission = optional(string, "push")
  }))
  default  = []
  nullable = false

  validation {
    condition     = length(distinct(var.teams[*].team.name)) == length(var.teams)
    error_message = "List each team once in `teams`."
  }

  validation {
    condition     = !anytrue([for access in var.teams : contains(["read", "write"], access.permission)])
    error_message = "In `teams`, write `pull` for read access and `push` for write access."
  }
}

variable "collaborators" {
  description = "Permission of each person outside the teams, keyed by login."
  type        = map(string)
  default     = {}
  nullable    = false
}
