variable "name" {
  description = <<-EOT
    Name of the queue, unique in its region. One that ends in `.fifo` keeps its messages in order. Changing it replaces
    the queue.
  EOT
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^([\\w-]{1,80}|[\\w-]{1,75}\\.fifo)$", var.name))
    error_message = "Write `name` as at most 80 letters, digits, hyphens and underscores, which may end in `.fifo`."
  }
}

variable "visibility_timeout_seconds" {
  description = <<-EOT
    How long a received message stays hidden from other consumers. For a Lambda function, AWS advises six times its
    timeout, and refuses less than that timeout.
  EOT
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = var.visibility_timeout_seconds >= 0 && var.visibility_timeout_seconds <= 43200
    error_message = "Write `visibility_timeout_seconds` from 0 to 43200."
  }
}

variable "message_retention_seconds" {
  description = "How long a message waits before it is dropped; 14 days by default, which is the most."
  type        = number
  default     = 1209600
  nullable    = false

  validation {
    condition     = var.message_retention_seconds >= 60 && var.message_retention_seconds <= 1209600
    error_message = "Write `message_retention_seconds` from 60 to 1209600."
  }
}

variable "delay_seconds" {
  description = "How long a new message stays hidden."
  type        = number
  default     = 0
  nullable    = false

  validation {
    condition     = var.delay_seconds >= 0 && var.delay_seconds <= 900
    error_message = "Write `delay_seconds` from 0 to 900."
  }
}

variable "receive_wait_time_seconds" {
  description = "How long a request to an empty queue waits for a message, unless the request says."
  type        = number
  default     = 0
  nullable    = false

  validation {
    condition     = var.receive_wait_time_seconds >= 0 && var.receive_wait_time_seconds <= 20
    error_message = "Write `receive_wait_time_seconds` from 0 to 20."
  }
}

variable "max_message_size" {
  description = "Size of the largest message, in bytes."
  type        = number
  default     = 262144
  nullable    = false

  validation {
    condition     = var.max_message_size >= 1024 && var.max_message_size <= 1048576
    error_message = "Write `max_message_size` from 1024 to 1048576."
  }
}

variable "content_based_deduplication" {
  description = "Whether a FIFO queue drops a message whose body it has seen in the last five minutes."
  type        = bool
  default     = false
  nullable    = false

  validation {
    condition     = !var.content_based_deduplication || endswith(var.name, ".fifo")
    error_message = "`content_based_deduplication` needs a `name` that ends in `.fifo`."
  }
}

variable "dead_letter" {
  description = "The queue (`queue_name` or `queue_arn`) to which a message moves once it has been received `max_receive_count` times."
  type = object({
    queue_arn         = string
    max_receive_count = optional(number, 5)
  })
  default = null

  validation {
    condition     = alltrue([for it in var.dead_letter[*] : it.max_receive_count >= 1 && it.max_receive_count <= 1000])
    error_message = "In `dead_letter`, write `max_receive_count` from 1 to 1000."
  }

  validation {
    condition     = alltrue([for it in var.dead_letter[*] : endswith(it.queue_arn, ".fifo") == endswith(var.name, ".fifo")])
    error_message = "A FIFO queue needs a FIFO queue as its `dead_letter`, and a standard queue a standard one."
  }
}

variable "topics" {
  description = <<-EOT
    Topics (`topic_name` or `topic_arn`) whose messages the queue receives, keyed by a name of your choice. `raw: false`
    wraps each message in SNS's JSON. `filter_policy` is JSON that selects messages by their attributes.
  EOT
  type = map(object({
    topic_arn     = string
    raw           = optional(bool, true)
    filter_policy = optional(string)
  }))
  default  = {}
  nullable = false
}

variable "senders" {
  description = <<-EOT
    AWS services that may send messages, keyed by a name of your choice. Each may send only for the resource `source_arn`,
    such as `s3.amazonaws.com` for one of this account's buckets.
  EOT
  type = map(object({
    service    = string
    source_arn = string
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for sender in var.senders : startswith(sender.source_arn, "arn:")])
    error_message = "In `senders`, write each `source_arn` as an ARN."
  }
}

variable "policy" {
  description = "A queue policy as JSON, from `!json` or `!file`, whose statements are added to the module's own."
  type        = string
  default     = null

  validation {
    condition     = var.policy == null || can(jsondecode(var.policy).Statement)
    error_message = "Write `policy` as a JSON document with a `Statement`, such as `!json {Statement: [...]}` or `!file policy.json`."
  }
}

variable "kms_key_arn" {
  description = <<-EOT
    ARN of the KMS key that encrypts messages. Its policy must let `topics` and `senders` use it. Without one, SQS uses
    its own key.
  EOT
  type        = string
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:[^:]+:kms:.+:key/", var.kms_key_arn))
    error_message = "Write `kms_key_name`, or `kms_key_arn` as a key's full ARN. AWS reports the key in that form, whatever it was given."
  }
}

variable "tags" {
  description = "Tags for the queue."
  type        = map(string)
  default     = {}
  nullable    = false
}
