variable "name" {
  description = "The zone's domain, such as `example.com`. Changing it replaces the zone, which then has other name servers."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9_-]{1,63}(\\.[a-z0-9_-]{1,63})*$", var.name)) && (strcontains(var.name, ".") || length(var.vpc_ids) > 0)
    error_message = "Write `name` as a domain in lower case with no dot at its end, such as `example.com`."
  }
}

variable "description" {
  description = "What the zone is for; its name by default."
  type        = string
  default     = null
}

variable "vpc_ids" {
  description = <<-EOT
    IDs of the VPCs that alone can see the zone. Write `vpc_names` instead for those that the repository manages. AWS
    refuses to make a public zone private, or a private one public, so write a new entry for that.
  EOT
  type        = list(string)
  default     = []
  nullable    = false
}

variable "parent" {
  description = <<-EOT
    The zone above this one in the same account (`zone_name` or `zone_id`), which gets the `NS` record that delegates to
    it.
  EOT
  type = object({
    zone_id = string
    ttl     = optional(number, 3600)
  })
  default = null

  validation {
    condition     = var.parent == null || length(var.vpc_ids) == 0
    error_message = "A private zone needs no delegation: remove `parent`, or remove the VPCs."
  }
}

variable "force_destroy" {
  description = "Whether destroying the zone deletes the records that others made in it."
  type        = bool
  default     = false
  nullable    = false
}

variable "tags" {
  description = "Tags for the zone."
  type        = map(string)
  default     = {}
  nullable    = false
}
