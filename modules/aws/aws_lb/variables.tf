variable "name" {
  description = "Name of the balancer, unique in its region. Changing it replaces the balancer."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?$", var.name)) && !startswith(var.name, "internal-")
    error_message = "Write `name` with at most 32 letters, digits and inner hyphens, not starting with `internal-`."
  }
}

variable "vpc_id" {
  description = "ID of the VPC. Write `vpc_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "subnet_ids" {
  description = "IDs of subnets in two or more zones, one in each. Write `subnet_names` instead for those that the repository manages."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.subnet_ids) >= 2
    error_message = "Give at least two subnets, in different zones."
  }
}

variable "security_group_ids" {
  description = "IDs of the balancer's security groups. Write `security_group_names` instead for those that the repository manages."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.security_group_ids) >= 1 && length(var.security_group_ids) <= 5
    error_message = "Give one to five security groups."
  }
}

variable "internal" {
  description = <<-EOT
    Whether the balancer has only private addresses. One that faces the internet needs public subnets, and a waiver of
    Trivy's `AWS-0053`. Changing it replaces the balancer.
  EOT
  type        = bool
  default     = true
  nullable    = false
}

variable "target_groups" {
  description = <<-EOT
    Groups of targets, keyed by name. `target_type` is `ip` for an ECS service, or `instance` for an autoscaling group.
    `protocol` is `HTTP` or `HTTPS`, and `protocol_version` is `HTTP1`, `HTTP2` or `GRPC`. Times are in seconds. Give
    `name` only to import a group. A health check asks for `/` by default, or under `GRPC` only whether the server answers.
  EOT
  type = map(object({
    port                 = number
    protocol             = optional(string, "HTTP")
    protocol_version     = optional(string, "HTTP1")
    target_type          = optional(string, "ip")
    deregistration_delay = optional(number, 60)
    name                 = optional(string)
    health_check = optional(object({
      path     = optional(string)
      matcher  = optional(string)
      interval = optional(number, 15)
      timeout  = optional(number, 5)
    }), {})
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for key in keys(var.target_groups) :
      can(regex("^[A-Za-z0-9-]+$", key))
    ])
    error_message = "Key `target_groups` with letters, digits and hyphens."
  }

  validation {
    condition = alltrue([
      for group in var.target_groups :
      contains(["ip", "instance"], group.target_type) && contains(["HTTP", "HTTPS"], group.protocol)
    ])
    error_message = "In `target_groups`, write `target_type` as `ip` or `instance`, and `protocol` as `HTTP` or `HTTPS`."
  }

  validation {
    condition = alltrue([
      for group in var.target_groups :
      group.health_check.timeout < group.health_check.interval
    ])
    error_message = "In `target_groups`, make a health check's `timeout` shorter than its `interval`."
  }
}

variable "listeners" {
  description = <<-EOT
    Listeners, keyed by name. `HTTPS` needs `certificate_name` or `certificate_arn`, and `port` is 443, or 80 for `HTTP`.
    A request that matches no rule goes to `target_group`, or to port 443 with `redirect_to_https`; with neither, it gets
    a 404.
  EOT
  type = map(object({
    protocol          = optional(string, "HTTPS")
    port              = optional(number)
    certificate_arn   = optional(string)
    ssl_policy        = optional(string, "ELBSecurityPolicy-TLS13-1-2-Res-2021-06")
    target_group      = optional(string)
    redirect_to_https = optional(bool, false)
  }))
  nullable = false

  validation {
    condition = alltrue([
      for listener in var.listeners :
      listener.protocol == (listener.certificate_arn == null ? "HTTP" : "HTTPS")
    ])
    error_message = "Give each listener either `certificate_name` (or `certificate_arn`), or `protocol: HTTP`."
  }

  validation {
    condition = alltrue([
      for listener in var.listeners :
      contains(keys(var.target_groups), listener.target_group) && !listener.redirect_to_https if listener.target_group != null
    ])
    error_message = "Write a listener's `target_group` as a key of `target_groups`, and leave it out with `redirect_to_https`."
  }

  validation {
    condition     = length(var.listeners) == length(distinct([for it in var.listeners : coalesce(it.port, it.protocol == "HTTPS" ? 443 : 80)]))
    error_message = "Give each listener a `port` of its own."
  }

  validation {
    condition     = alltrue([for listener in var.listeners : listener.protocol == "HTTP" || coalesce(listener.port, 443) != 443 if listener.redirect_to_https])
    error_message = "An HTTPS listener on port 443 would redirect to itself: remove its `redirect_to_https`."
  }

  validation {
    condition = alltrue([
      for listener in var.listeners :
      try(var.target_groups[listener.target_group].protocol_version, "HTTP1") == "HTTP1" if listener.protocol == "HTTP"
    ])
    error_message = "Only an HTTPS listener can send requests to an `HTTP2` or `GRPC` target group."
  }
}

variable "rules" {
  description = <<-EOT
    Rules that send some of a listener's requests to a target group, keyed by name. A request must match one of `hosts`
    and one of `paths`, where given. The lowest `priority` wins.
  EOT
  type = map(object({
    listener     = string
    priority     = number
    target_group = string
    hosts        = optional(list(string), [])
    paths        = optional(list(string), [])
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue([
      for rule in var.rules :
      contains(keys(var.listeners), rule.listener) && contains(keys(var.target_groups), rule.target_group)
    ])
    error_message = "In `rules`, write `listener` as a key of `listeners`, and `target_group` as a key of `target_groups`."
  }

  validation {
    condition = alltrue([
      for rule in var.rules :
      contains([1, 2, 3, 4, 5], length(rule.hosts) + length(rule.paths))
    ])
    error_message = "Give each rule one to five `hosts` and `paths` in all."
  }

  validation {
    condition     = length(var.rules) == length(distinct([for rule in var.rules : [rule.listener, rule.priority]]))
    error_message = "Give each of a listener's rules a `priority` of its own."
  }

  validation {
    condition = alltrue([
      for rule in var.rules :
      try(var.target_groups[rule.target_group].protocol_version == "HTTP1" || var.listeners[rule.listener].protocol == "HTTPS", true)
    ])
    error_message = "Only an HTTPS listener's rule can send requests to an `HTTP2` or `GRPC` target group."
  }
}

variable "firewall" {
  description = "The regional web ACL (`web_acl_name` or `web_acl_arn`) that filters requests."
  type = object({
    web_acl_arn = string
  })
  default = null
}

variable "access_logs" {
  description = <<-EOT
    Where access logs go: a bucket (`bucket_name` or `bucket_id`) that has no KMS key, and whose policy admits
    `logdelivery.elasticloadbalancing.amazonaws.com`. `prefix` defaults to the balancer's name.
  EOT
  type = object({
    bucket_id = string
    prefix    = optional(string)
  })
  default = null
}

variable "idle_timeout" {
  description = "Seconds after which a silent connection is closed."
  type        = number
  default     = 60
  nullable    = false

  validation {
    condition     = var.idle_timeout >= 1 && var.idle_timeout <= 4000
    error_message = "Write `idle_timeout` in seconds, from 1 to 4000."
  }
}

variable "deletion_protection" {
  description = "Whether AWS refuses to delete the balancer."
  type        = bool
  default     = false
  nullable    = false
}

variable "tags" {
  description = "Tags for the balancer and everything made with it."
  type        = map(string)
  default     = {}
  nullable    = false
}
