variable "name" {
  description = "Name of the web ACL. Changing it replaces the ACL."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w-]{1,115}$", var.name))
    error_message = "Write `name` with at most 115 letters, digits, `_` and `-`."
  }
}

variable "scope" {
  description = "`REGIONAL` for a load balancer, or `CLOUDFRONT`, which puts the ACL in `us-east-1`. Changing it replaces the ACL."
  type        = string
  default     = "REGIONAL"
  nullable    = false

  validation {
    condition     = contains(["REGIONAL", "CLOUDFRONT"], var.scope)
    error_message = "Write `scope` as `REGIONAL` or `CLOUDFRONT`."
  }
}

variable "managed_rule_groups" {
  description = <<-EOT
    Managed rule groups, in the order in which they judge a request. `count_only` makes a whole group count and not block.
    `counted_rules` does so for some of its rules, such as the common set's `SizeRestrictions_BODY`, which blocks bodies
    of over 8 KB.
  EOT
  type = list(object({
    name          = string
    vendor        = optional(string, "AWS")
    count_only    = optional(bool, false)
    counted_rules = optional(list(string), [])
  }))
  default = [
    { name = "AWSManagedRulesAmazonIpReputationList" },
    { name = "AWSManagedRulesCommonRuleSet" },
    { name = "AWSManagedRulesKnownBadInputsRuleSet" },
  ]
  nullable = false

  validation {
    condition     = length(distinct(var.managed_rule_groups[*].name)) == length(var.managed_rule_groups)
    error_message = "List each of `managed_rule_groups` once."
  }

  validation {
    condition = alltrue([
      for group in var.managed_rule_groups :
      !can(regex("^AWSManagedRules(ATP|ACFP|BotControl|AntiDDoS)RuleSet$", group.name))
    ])
    error_message = "The groups for bots, fraud and DDoS need settings that this module lacks: write a `resource.aws_wafv2_web_acl` entry for them."
  }
}

variable "rate_limit" {
  description = "How many requests one address may make in five minutes before it is blocked. By default, any number."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.rate_limit, 10) >= 10
    error_message = "Write `rate_limit` as 10 or more, or leave it out."
  }
}

variable "blocked_cidr_blocks" {
  description = "IPv4 and IPv6 ranges whose requests are blocked."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for block in var.blocked_cidr_blocks :
      can(cidrhost(block, 0)) && !endswith(block, "/0")
    ])
    error_message = "Write each of `blocked_cidr_blocks` as a range narrower than /0, such as 192.0.2.0/24 (/32 for one address)."
  }
}

variable "blocked_countries" {
  description = "Countries whose requests are blocked, by their two-letter codes."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for code in var.blocked_countries :
      can(regex("^[A-Z]{2}$", code))
    ])
    error_message = "Write each of `blocked_countries` as two capital letters, such as `AQ`."
  }
}

variable "sample_requests" {
  description = "Whether WAF keeps samples of requests for three hours. A sample shows every header, credentials included."
  type        = bool
  default     = false
  nullable    = false
}

variable "logging" {
  description = "Logs each request to the CloudWatch log group `aws-waf-logs-NAME`. Write `{}` for the defaults."
  type = object({
    retention_days   = optional(number, 30)
    redacted_headers = optional(list(string), ["authorization", "cookie"])
  })
  default = null
}

variable "tags" {
  description = "Tags for the ACL and everything made with it."
  type        = map(string)
  default     = {}
  nullable    = false
}
