variable "name" {
  description = "Name of the role, unique in its account. Changing it replaces the role."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,64}$", var.name))
    error_message = "Write `name` with at most 64 letters, digits and `_+=,.@-`."
  }
}

variable "path" {
  description = "Path of the role, which starts and ends with a slash."
  type        = string
  default     = "/"
  nullable    = false
}

variable "description" {
  description = "What the role is for."
  type        = string
  default     = null
}

variable "trusted_services" {
  description = "Services that may assume the role, such as `ec2.amazonaws.com`."
  type        = set(string)
  default     = []
  nullable    = false
}

variable "trusted_role_arns" {
  description = <<-EOT
    ARNs of roles, or of account roots, that may assume the role. Write `trusted_role_names` instead for roles that the
    repository manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for arn in var.trusted_role_arns : can(regex("^arn:[^:]+:iam::[0-9]{12}:[^*]+$", arn))])
    error_message = "Write each of `trusted_role_arns` in full and without `*`, such as arn:aws:iam::123456789012:role/deploy."
  }
}

variable "external_id" {
  description = "External ID that the trusted roles must present."
  type        = string
  default     = null
}

variable "trusted_oidc" {
  description = <<-EOT
    Tokens that may assume the role. Name the issuer with `provider_name` or `provider_arn`. A token must match one of
    `subjects`, one value of each of `claims`, and no value of `refused_claims`; in all, `*` and `?` are wildcards.
  EOT
  type = list(object({
    provider_arn   = string
    subjects       = list(string)
    audiences      = optional(list(string), ["sts.amazonaws.com"])
    claims         = optional(map(list(string)), {})
    refused_claims = optional(map(list(string)), {})
  }))
  default  = []
  nullable = false

  validation {
    condition = alltrue([
      for trust in var.trusted_oidc :
      length(trust.subjects) > 0 && !anytrue([for subject in trust.subjects : can(regex("^(repo:)?[^:/@]*[*?]", subject))])
    ])
    error_message = "In `trusted_oidc`, write at least one subject, and spell out its owner before any wildcard, such as `repo:acme/shop:*`: anyone can get a token from a public issuer."
  }

  validation {
    condition     = alltrue([for trust in var.trusted_oidc : can(regex("^arn:.+:oidc-provider/.", trust.provider_arn))])
    error_message = "In `trusted_oidc`, write `provider_name`, or `provider_arn` like arn:aws:iam::123456789012:oidc-provider/HOST."
  }
}

variable "assume_role_policy" {
  description = "A whole trust policy as JSON, for what the `trusted_` inputs cannot say."
  type        = string
  default     = null

  validation {
    condition     = (var.assume_role_policy == null) == (length(var.trusted_services) + length(var.trusted_role_arns) + length(var.trusted_oidc) > 0)
    error_message = "Say who may assume the role, either with `trusted_services`, `trusted_role_names` and `trusted_oidc`, or with `assume_role_policy` alone."
  }
}

variable "aws_managed_policies" {
  description = "AWS's own policies by name, with their path if any: `ReadOnlyAccess`, `service-role/AWSLambdaBasicExecutionRole`."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = !anytrue([for name in var.aws_managed_policies : startswith(name, "arn:")])
    error_message = "Write names in `aws_managed_policies`, such as `ReadOnlyAccess`. ARNs go in `policy_arns`."
  }
}

variable "policy_arns" {
  description = "ARNs of other managed policies, keyed by a name of your choice."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "inline_policies" {
  description = "Policies as JSON, from `!json` or `!file`, keyed by name."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what the role may do."
  type        = string
  default     = null
}

variable "max_session_duration" {
  description = "Longest session, in seconds."
  type        = number
  default     = 3600
  nullable    = false

  validation {
    condition     = var.max_session_duration >= 3600 && var.max_session_duration <= 43200
    error_message = "Write `max_session_duration` in seconds, from 3600 to 43200."
  }
}

variable "instance_profile" {
  description = "Whether to make an instance profile of the same name, for EC2."
  type        = bool
  default     = false
  nullable    = false
}

variable "tags" {
  description = "Tags for the role and its instance profile."
  type        = map(string)
  default     = {}
  nullable    = false
}
