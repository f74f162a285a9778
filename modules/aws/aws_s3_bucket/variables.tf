variable "name" {
  description = "Name of the bucket, unique across all AWS accounts. Changing it replaces the bucket."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$", var.name)) && !can(regex("\\.\\.|^[0-9]+(\\.[0-9]+){3}$", var.name))
    error_message = "Write `name` as 3 to 63 lower-case letters, digits, hyphens and single dots, with a letter or digit at each end and unlike an IP address, such as `acme-artifacts`."
  }
}

variable "versioning" {
  description = "Whether overwritten and deleted objects are kept. Turning it off keeps the versions that exist."
  type        = bool
  default     = true
  nullable    = false
}

variable "kms_key_arn" {
  description = "ARN of the KMS key that encrypts new objects. Without one, S3 uses its own keys."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:", var.kms_key_arn))
    error_message = "Write `kms_key_arn` as a full ARN, such as arn:aws:kms:eu-west-1:123456789012:key/ID: S3 looks up a bare alias in the account of whoever uploads."
  }
}

variable "policy" {
  description = "A bucket policy as JSON, from `!json` or `!file`. A statement that refuses requests without TLS is added to it."
  type        = string
  default     = null

  validation {
    condition     = var.policy == null || can(jsondecode(var.policy).Statement)
    error_message = "Write `policy` as a JSON document with a `Statement`, such as `!json {Statement: [...]}` or `!file policy.json`."
  }
}

variable "allow_cloudfront" {
  description = <<-EOT
    Whether any CloudFront distribution of this account may read every object, and so publish it. To admit only one,
    write its ARN in `policy` instead.
  EOT
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_public_policy" {
  description = "Whether `policy` may grant access to everyone. ACLs stay off either way."
  type        = bool
  default     = false
  nullable    = false
}

variable "force_destroy" {
  description = "Whether destroying the bucket deletes the objects in it. Otherwise only an empty bucket can be destroyed."
  type        = bool
  default     = false
  nullable    = false
}

variable "lifecycle_rules" {
  description = <<-EOT
    Lifecycle rules, keyed by name. Each covers the objects under `prefix` and clears their unfinished uploads.
    `transitions` and `noncurrent_transitions` map a storage class to an age in days, such as `{GLACIER: 90}`.
  EOT
  type = map(object({
    enabled                      = optional(bool, true)
    prefix                       = optional(string, "")
    expiration_days              = optional(number)
    transitions                  = optional(map(number), {})
    noncurrent_expiration_days   = optional(number)
    noncurrent_versions_to_keep  = optional(number)
    noncurrent_transitions       = optional(map(number), {})
    abort_incomplete_upload_days = optional(number, 7)
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue(flatten([
      for rule in var.lifecycle_rules : [
        for class in concat(keys(rule.transitions), keys(rule.noncurrent_transitions)) :
        contains(["STANDARD_IA", "ONEZONE_IA", "INTELLIGENT_TIERING", "GLACIER_IR", "GLACIER", "DEEP_ARCHIVE"], class)
      ]
    ]))
    error_message = "In `lifecycle_rules`, write each storage class as `STANDARD_IA`, `ONEZONE_IA`, `INTELLIGENT_TIERING`, `GLACIER_IR`, `GLACIER` or `DEEP_ARCHIVE`."
  }

  validation {
    condition = alltrue(flatten([
      for rule in var.lifecycle_rules : [
        for days in [rule.expiration_days, rule.noncurrent_expiration_days, rule.abort_incomplete_upload_days] :
        days >= 1 && floor(days) == days if days != null
      ]
    ]))
    error_message = "In `lifecycle_rules`, write each `*_days` as a whole number from 1. To keep objects for ever, leave the expiration out."
  }

  validation {
    condition     = alltrue([for rule in var.lifecycle_rules : rule.noncurrent_versions_to_keep == null || rule.noncurrent_expiration_days != null])
    error_message = "In `lifecycle_rules`, add `noncurrent_expiration_days` to a rule that has `noncurrent_versions_to_keep`."
  }
}

variable "cors_rules" {
  description = "Cross-origin rules, keyed by name. The provider keeps no order among them, so they should not overlap."
  type = map(object({
    allowed_origins = list(string)
    allowed_methods = optional(list(string), ["GET", "HEAD"])
    allowed_headers = optional(list(string))
    expose_headers  = optional(list(string))
    max_age_seconds = optional(number)
  }))
  default  = {}
  nullable = false

  validation {
    condition = alltrue(flatten([
      for rule in var.cors_rules : [for method in rule.allowed_methods : contains(["GET", "HEAD", "PUT", "POST", "DELETE"], method)]
    ]))
    error_message = "In `cors_rules`, write each of `allowed_methods` as `GET`, `HEAD`, `PUT`, `POST` or `DELETE`."
  }
}

variable "logging" {
  description = <<-EOT
    Where access logs go: another bucket (`bucket_name` or `bucket_id`) whose policy admits `logging.s3.amazonaws.com`.
    `prefix` defaults to this bucket's name and a slash.
  EOT
  type = object({
    bucket_id = string
    prefix    = optional(string)
  })
  default = null
}

variable "object_lock" {
  description = <<-EOT
    Keeps each new version for `days`. In `GOVERNANCE` mode a privileged user can lift the lock; in `COMPLIANCE` mode
    nobody can. A bucket that has had object lock can never have versioning turned off.
  EOT
  type = object({
    days = number
    mode = optional(string, "GOVERNANCE")
  })
  default = null

  validation {
    condition     = var.object_lock == null || try(contains(["GOVERNANCE", "COMPLIANCE"], var.object_lock.mode) && var.object_lock.days >= 1, false)
    error_message = "In `object_lock`, write `mode` as `GOVERNANCE` or `COMPLIANCE`, and `days` as 1 or more."
  }

  validation {
    condition     = var.object_lock == null || var.versioning
    error_message = "`object_lock` needs versions: remove `versioning: false`."
  }
}

variable "tags" {
  description = "Tags for the bucket."
  type        = map(string)
  default     = {}
  nullable    = false
}
