variable "name" {
  description = "Name of the record, in full or without the zone's domain, such as `www`. For the domain itself, write it in full."
  type        = string
  nullable    = false

  validation {
    condition     = !strcontains(var.name, "@")
    error_message = "Route 53 has no `@`: write the zone's domain as `name`."
  }
}

variable "zone_id" {
  description = "ID of the zone. Write `zone_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "type" {
  description = "Type of the record."
  type        = string
  default     = "A"
  nullable    = false

  validation {
    condition     = contains(["A", "AAAA", "CAA", "CNAME", "DS", "HTTPS", "MX", "NAPTR", "NS", "PTR", "SRV", "SSHFP", "SVCB", "TLSA", "TXT"], var.type)
    error_message = "Write `type` as `A`, `AAAA`, `CAA`, `CNAME`, `DS`, `HTTPS`, `MX`, `NAPTR`, `NS`, `PTR`, `SRV`, `SSHFP`, `SVCB`, `TLSA` or `TXT`."
  }
}

variable "records" {
  description = "The values. Write a `TXT` value without quotes; a long one is split for you."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = (length(var.records) > 0) == (var.alias == null)
    error_message = "Give the record either `records` or `alias_name` (or `alias`)."
  }

  validation {
    condition     = var.type != "CNAME" || length(var.records) <= 1
    error_message = "A `CNAME` has one value: remove the others from `records`."
  }
}

variable "ttl" {
  description = "Seconds for which resolvers keep the values. An alias has that of its target."
  type        = number
  default     = 300
  nullable    = false
}

variable "alias" {
  description = <<-EOT
    The AWS resource that the record stands for, by its host name and its own zone. Write `alias_name` instead for a load
    balancer or a distribution that the repository manages.
  EOT
  type = object({
    name                   = string
    zone_id                = string
    evaluate_target_health = optional(bool, false)
  })
  default = null
}

variable "routing" {
  description = <<-EOT
    How Route 53 chooses among records of one name and type, which `set_identifier` tells apart. Give one of `weight` (0
    to 255), `latency_region` and `failover` (`PRIMARY` or `SECONDARY`).
  EOT
  type = object({
    set_identifier  = string
    weight          = optional(number)
    latency_region  = optional(string)
    failover        = optional(string)
    health_check_id = optional(string)
  })
  default = null

  validation {
    condition = alltrue([
      for it in var.routing[*] :
      length(compact([it.weight, it.latency_region, it.failover])) == 1
    ])
    error_message = "Give `routing` exactly one of `weight`, `latency_region` and `failover`."
  }
}
