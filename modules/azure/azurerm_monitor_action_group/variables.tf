variable "name" {
  description = "Name of the group."
  type        = string
  nullable    = false
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "short_name" {
  description = "The sender that messages show; the first 12 characters of `name` by default."
  type        = string
  default     = null

  validation {
    condition     = var.short_name == null ? true : length(var.short_name) <= 12
    error_message = "Write `short_name` with at most 12 characters."
  }
}

variable "emails" {
  description = "Email addresses, by the name of the receiver."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = length(distinct(concat(keys(var.emails), keys(var.text_messages), keys(var.webhooks)))) == length(var.emails) + length(var.text_messages) + length(var.webhooks)
    error_message = "Azure allows a name once in a group: use different keys in `emails`, `text_messages` and `webhooks`."
  }
}

variable "text_messages" {
  description = "Phone numbers, by the name of the receiver. `country_code` has no plus sign."
  type        = map(object({ country_code = string, phone_number = string }))
  default     = {}
  nullable    = false
}

variable "webhooks" {
  description = <<-EOT
    URLs that get each alert as JSON, by the name of the receiver. Write one that holds a token as a `!secret`. The
    state holds it, and so can anyone who may read the group.
  EOT
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for url in var.webhooks : startswith(url, "https://")])
    error_message = "Write each of `webhooks` as a URL that starts with https://."
  }
}

variable "enabled" {
  description = "Whether anyone is told."
  type        = bool
  default     = true
  nullable    = false
}

variable "tags" {
  description = "Tags for the group."
  type        = map(string)
  default     = {}
  nullable    = false
}
