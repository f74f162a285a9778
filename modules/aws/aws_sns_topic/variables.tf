variable "name" {
  description = <<-EOT
    Name of the topic, unique in its region. One that ends in `.fifo` keeps its messages in order. Changing it replaces
    the topic.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^([\\w-]{1,256}|[\\w-]{1,251}\\.fifo)$", var.name))
    error_message = "Write `name` as at most 256 letters, digits, hyphens and underscores, which may end in `.fifo`."
  }
}

variable "display_name" {
  description = "The sender that emails show."
  type        = string
  default     = null
}

variable "content_based_deduplication" {
  description = "Whether a FIFO topic drops a message whose body it has seen in the last five minutes."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.content_based_deduplication || endswith(var.name, ".fifo")
    error_message = "`content_based_deduplication` needs a `name` that ends in `.fifo`."
  }
}

variable "emails" {
  description = <<-EOT
    Addresses that get each message, once their owners confirm. AWS drops a subscription that stays unconfirmed, and the
    next plan makes it again. A queue or a function subscribes in its own entry's `topics`.
  EOT
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for address in var.emails : can(regex("^[^@\\s]+@[^@\\s]+$", address))])
    error_message = "Write each of `emails` as one address."
  }

  validation {
    condition     = length(var.emails) == 0 || !endswith(var.name, ".fifo")
    error_message = "A FIFO topic delivers only to queues: remove `emails`."
  }
}

variable "webhooks" {
  description = <<-EOT
    HTTPS endpoints that get each message, keyed by a name of your choice. Each must confirm its subscription by itself,
    as paging services do. `raw` leaves out SNS's JSON wrapper. The state holds each `url`, with any key that is in it.
  EOT
  type = map(object({
    url           = string
    raw           = optional(bool, false)
    filter_policy = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for hook in var.webhooks : startswith(hook.url, "https://")])
    error_message = "In `webhooks`, start each `url` with https://."
  }

  validation {
    condition     = length(var.webhooks) == 0 || !endswith(var.name, ".fifo")
    error_message = "A FIFO topic delivers only to queues: remove `webhooks`."
  }
}

variable "publishing_services" {
  description = <<-EOT
    AWS services that may publish for this account's resources. A role needs `sns:Publish` on the topic instead, with
    `kms:GenerateDataKey` and `kms:Decrypt` on its key.
  EOT
  type        = set(string)
  default     = ["budgets.amazonaws.com", "cloudwatch.amazonaws.com"]
  nullable    = false

  validation {
    condition     = !contains(var.publishing_services, "events.amazonaws.com")
    error_message = "EventBridge does not tell the key which account it acts for, so remove it from `publishing_services`. An `aws_cloudwatch_event_rule` entry publishes through its own role."
  }
}

variable "policy" {
  description = "A topic policy as JSON, from `!json` or `!file`, whose statements are added to the module's own. Give each a `Sid`."
  type        = string
  default     = null

  validation {
    condition     = var.policy == null || can(jsondecode(var.policy).Statement)
    error_message = "Write `policy` as a JSON document with a `Statement`, such as `!json {Statement: [...]}` or `!file policy.json`."
  }
}

variable "kms_key" {
  description = <<-EOT
    The KMS key that encrypts messages; write `kms_key_name` for one that the repository manages. Its policy must admit
    `publishing_services`. Without one, the module makes such a key, which AWS bills monthly.
  EOT
  type = object({
    arn = string
  })
  default = null
}

variable "tags" {
  description = "Tags for the topic and its key."
  type        = map(string)
  default     = {}
  nullable    = false
}
