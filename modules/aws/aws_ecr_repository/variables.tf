variable "name" {
  description = "Name of the repository, such as `shop/web`. Changing it replaces the repository."
  type        = string
  nullable    = false

  validation {
    condition     = length(var.name) >= 2 && can(regex("^[a-z0-9]+([._/-][a-z0-9]+)*$", var.name))
    error_message = "Write `name` with lower-case letters and digits, parted by single `.`, `_`, `-` or `/`, such as `shop/web`."
  }
}

variable "immutable_tags" {
  description = "Whether a tag stays with its first image."
  type        = bool
  default     = true
  nullable    = false
}

variable "kms_key_arn" {
  description = "ARN of the KMS key that encrypts images. Without one, ECR uses its own keys. Changing it replaces the repository."
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "expire_untagged_days" {
  description = "Days after which an image with no tag is deleted, even if something runs it by its digest. By default, never."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.expire_untagged_days, 1) >= 1
    error_message = "Write `expire_untagged_days` as 1 or more, or leave it out."
  }
}

variable "keep_images" {
  description = "How many of the newest images are kept. Older ones are deleted, even if they are running. By default, all are kept."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.keep_images, 1) >= 1
    error_message = "Write `keep_images` as 1 or more, or leave it out."
  }
}

variable "reader_arns" {
  description = "ARNs of other accounts' roots or roles that may pull images."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition = alltrue([
      for arn in var.reader_arns :
      can(regex("^arn:[^:]+:iam::[0-9]{12}:[^*]+$", arn))
    ])
    error_message = "Write each of `reader_arns` in full and without `*`, such as arn:aws:iam::123456789012:root."
  }
}

variable "force_delete" {
  description = "Whether destroying the repository deletes its images. Otherwise only an empty one can be destroyed."
  type        = bool
  default     = false
  nullable    = false
}

variable "tags" {
  description = "Tags for the repository."
  type        = map(string)
  default     = {}
  nullable    = false
}
