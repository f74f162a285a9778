variable "name" {
  description = "The domain. Key the entry by a short label, and write the domain here. A new zone gets other name servers."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9_-]+([.][a-z0-9_-]+)+$", var.name))
    error_message = "Write `name` as a domain in lower case with no final dot, such as example.com."
  }
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "a_records" {
  description = <<-EOT
    IPv4 addresses, keyed by their name within the zone, where `@` is the domain itself. In place of `records`,
    `public_ip_name` or `front_door_name` makes an alias that follows that resource.
  EOT
  type = map(object({
    records            = optional(set(string))
    target_resource_id = optional(string)
    ttl                = optional(number, 300)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for record in var.a_records : (record.records == null) != (record.target_resource_id == null)])
    error_message = "Give each of `a_records` exactly one of `records`, `public_ip_name`, `front_door_name` and `target_resource_id`."
  }
}

variable "aaaa_records" {
  description = "IPv6 addresses, in the same form."
  type = map(object({
    records            = optional(set(string))
    target_resource_id = optional(string)
    ttl                = optional(number, 300)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for record in var.aaaa_records : (record.records == null) != (record.target_resource_id == null)])
    error_message = "Give each of `aaaa_records` exactly one of `records`, `public_ip_name`, `front_door_name` and `target_resource_id`."
  }
}

variable "cname_records" {
  description = "Other names for a host, each given as `record` or `front_door_name`."
  type = map(object({
    record = string
    ttl    = optional(number, 300)
  }))
  default  = {}
  nullable = false

  validation {
    condition = length(setintersection(keys(var.cname_records), concat(
      ["@"], keys(var.a_records), keys(var.aaaa_records), keys(var.txt_records), keys(var.mx_records), keys(var.caa_records), keys(var.ns_records)
    ))) == 0
    error_message = "A name in `cname_records` can have no other record, and cannot be `@`. Use an alias in `a_records` there."
  }
}

variable "txt_records" {
  description = "Text records."
  type = map(object({
    records = list(string)
    ttl     = optional(number, 300)
  }))
  default  = {}
  nullable = false
}

variable "mx_records" {
  description = "Mail servers. `records` gives the preference of each host, and a lower one is tried first."
  type = map(object({
    records = map(number)
    ttl     = optional(number, 300)
  }))
  default  = {}
  nullable = false
}

variable "caa_records" {
  description = "Who may issue certificates."
  type = map(object({
    records = list(object({
      tag   = optional(string, "issue")
      value = string
      flags = optional(number, 0)
    }))
    ttl = optional(number, 300)
  }))
  default  = {}
  nullable = false
}

variable "ns_records" {
  description = "Subdomains that other name servers answer for."
  type = map(object({
    records = list(string)
    ttl     = optional(number, 3600)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = !contains(keys(var.ns_records), "@")
    error_message = "Remove `@` from `ns_records`: Azure keeps the zone's own name servers there."
  }
}

variable "tags" {
  description = "Tags for the zone and its records. Those with a space in their name are left out, since Azure DNS does not keep them."
  type        = map(string)
  default     = {}
  nullable    = false
}
