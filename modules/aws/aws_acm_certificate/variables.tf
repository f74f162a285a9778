variable "name" {
  description = "Name of the certificate, which becomes its `Name` tag."
  type        = string
  nullable    = false
}

variable "domain_name" {
  description = "The main domain, such as `shop.example.com` or `*.example.com`. Changing it replaces the certificate."
  type        = string
  nullable    = false

  validation {
    condition     = length(var.domain_name) <= 64 && can(regex("^(\\*\\.)?([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\\.)+[a-z][a-z0-9-]*$", var.domain_name))
    error_message = "Write `domain_name` in lower case, with at most 64 characters and no dot at its end, such as `shop.example.com`."
  }
}

variable "subject_alternative_names" {
  description = "More domains. Changing them replaces the certificate."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for domain in var.subject_alternative_names :
      can(regex("^(\\*\\.)?([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\\.)+[a-z][a-z0-9-]*$", domain))
    ])
    error_message = "Write each of `subject_alternative_names` in lower case, with no dot at its end, such as `*.example.com`."
  }
}

variable "zone_id" {
  description = "ID of the public zone that gets the validation records. Write `zone_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "other_zone_ids" {
  description = <<-EOT
    The zone of each domain that lies in another one, keyed by the domain without `*.`. Write `other_zone_names` instead
    for those that the repository manages.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition = alltrue([
      for domain in keys(var.other_zone_ids) :
      contains([for it in setunion([var.domain_name], var.subject_alternative_names) : trimprefix(it, "*.")], domain)
    ])
    error_message = "Key the other zones by the certificate's own domains, without `*.`."
  }
}

variable "create_records" {
  description = <<-EOT
    Whether this entry owns the validation records. An account's certificates for one domain share a record, so turn this
    off in all but one of them: deleting the record stops them all from renewing.
  EOT
  type        = bool
  default     = true
  nullable    = false
}

variable "key_algorithm" {
  description = "Kind of key. Changing it replaces the certificate."
  type        = string
  default     = "RSA_2048"
  nullable    = false

  validation {
    condition     = contains(["RSA_2048", "EC_prime256v1", "EC_secp384r1"], var.key_algorithm)
    error_message = "Write `key_algorithm` as `RSA_2048`, `EC_prime256v1` or `EC_secp384r1`."
  }
}

variable "region" {
  description = "Region of the certificate; the account's by default. CloudFront takes only certificates in `us-east-1`."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the certificate."
  type        = map(string)
  default     = {}
  nullable    = false
}
