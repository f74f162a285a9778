variable "name" {
  description = "Name of the zone in Google Cloud, which is not its domain. Changing it replaces the zone."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$", var.name))
    error_message = "Write `name` with at most 63 lower-case letters, digits and hyphens, starting with a letter; the domain goes in `dns_name`."
  }
}

variable "dns_name" {
  description = "The domain, such as `example.com`. Changing it replaces the zone."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^([a-z0-9_-]{1,63}\\.)*[a-z0-9-]{1,63}\\.?$", var.dns_name))
    error_message = "Write `dns_name` as a domain in lower case, such as `example.com`."
  }
}

variable "description" {
  description = "What the zone is for."
  type        = string
  default     = null
}

variable "visibility" {
  description = "`private` for `networks` alone, or `public`. Changing it replaces the zone."
  type        = string
  default     = "private"
  nullable    = false

  validation {
    condition     = contains(["private", "public"], var.visibility)
    error_message = "Write `visibility` as `private` or `public`."
  }
}

variable "networks" {
  description = <<-EOT
    URLs of the networks that see a private zone. Write `network_names` instead for those that the repository manages.
  EOT
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = (var.visibility == "private") == (length(var.networks) > 0)
    error_message = "Write `network_names` for a private zone, or `visibility: public`, but not both."
  }
}

variable "dnssec" {
  description = <<-EOT
    Whether a public zone is signed. Resolvers check that once the registrar has the zone's DS record. Remove that
    record before you turn this off.
  EOT
  type        = bool
  default     = true
  nullable    = false
}

variable "labels" {
  description = "Labels for the zone."
  type        = map(string)
  default     = {}
  nullable    = false
}
