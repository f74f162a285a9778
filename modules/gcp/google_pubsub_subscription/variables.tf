variable "name" {
  description = "Name of the subscription. Changing it replaces the subscription."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9._~+%-]{2,254}$", var.name)) && !startswith(var.name, "goog")
    error_message = "Write `name` with 3 to 255 letters, digits and `._~+%-`, starting with a letter and not with `goog`."
  }
}

variable "topic" {
  description = "ID of the topic. Write `topic_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "filter" {
  description = "Which messages are delivered, by their attributes. Changing it replaces the subscription."
  type        = string
  default     = null
}

variable "ack_deadline_seconds" {
  description = "Time that a subscriber has for a message before it is delivered again."
  type        = number
  default     = 60
  nullable    = false

  validation {
    condition     = var.ack_deadline_seconds >= 10 && var.ack_deadline_seconds <= 600
    error_message = "Write `ack_deadline_seconds` from 10 to 600."
  }
}

variable "retention_days" {
  description = "Days for which a message waits to be acknowledged."
  type        = number
  default     = 7
  nullable    = false

  validation {
    condition     = contains(range(1, 32), var.retention_days)
    error_message = "Write `retention_days` as a whole number from 1 to 31."
  }
}

variable "enable_message_ordering" {
  description = "Whether messages with one ordering key arrive in order. Changing it replaces the subscription."
  type        = bool
  default     = false
  nullable    = false
}

variable "enable_exactly_once_delivery" {
  description = "Whether an acknowledged message is never delivered again."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.enable_exactly_once_delivery || var.push == null
    error_message = "`enable_exactly_once_delivery` does not work with `push`: remove one of the two."
  }
}

variable "retry" {
  description = "Shortest and longest wait before a failed message is delivered again."
  type = object({
    min_seconds = optional(number, 10)
    max_seconds = optional(number, 600)
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.retry.min_seconds >= 0 && var.retry.min_seconds <= var.retry.max_seconds && var.retry.max_seconds <= 600
    error_message = "Write `retry.min_seconds` and `retry.max_seconds` in that order of size, from 0 to 600."
  }
}

variable "dead_letter" {
  description = <<-EOT
    Where a message goes when it keeps failing. Write `topic_name` for a topic that the repository manages. That topic
    needs a subscription or `retention_days`, and must serve this subscription alone, since the grant on it goes with
    this entry. `project_number` is that of this project, and names Pub/Sub's service agent.
  EOT
  type = object({
    topic                 = string
    project_number        = string
    max_delivery_attempts = optional(number, 5)
  })
  default = null

  validation {
    condition = alltrue([
      for it in var.dead_letter[*] :
      can(regex("^[0-9]+$", it.project_number)) && it.max_delivery_attempts >= 5 && it.max_delivery_attempts <= 100
    ])
    error_message = "Write `dead_letter.project_number` as the project's number, not its ID, and `max_delivery_attempts` from 5 to 100."
  }
}

variable "push" {
  description = <<-EOT
    The URL to which messages are sent, signed as a service account; without it, subscribers pull. Write
    `service_account_name` for an account that the repository manages.
  EOT
  type = object({
    endpoint        = string
    service_account = string
    audience        = optional(string)
  })
  default = null

  validation {
    condition     = alltrue([for it in var.push[*] : startswith(it.endpoint, "https://")])
    error_message = "Write `push.endpoint` as a URL that starts with https://."
  }
}

variable "iam_members" {
  description = <<-EOT
    Grants on the subscription, keyed by name, such as of `roles/pubsub.subscriber`. Write `service_account_name`, or a
    `member` such as `group:team@example.com`.
  EOT
  type = map(object({
    role   = string
    member = string
  }))
  default  = {}
  nullable = false
}

variable "labels" {
  description = "Labels for the subscription."
  type        = map(string)
  default     = {}
  nullable    = false
}
