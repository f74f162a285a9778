variable "name" {
  description = "Name of the rule, unique on its bus. Changing it replaces the rule."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w.-]{1,64}$", var.name))
    error_message = "Write `name` as at most 64 letters, digits and `_.-`."
  }
}

variable "description" {
  description = "What the rule is for."
  type        = string
  default     = null
}

variable "schedule" {
  description = "When the rule fires, in UTC, such as `rate(5 minutes)` or `cron(0 3 * * ? *)`."
  type        = string
  default     = null

  validation {
    condition     = var.schedule == null || can(regex("^(rate\\((1 (minute|hour|day)|([2-9]|[1-9][0-9]+) (minutes|hours|days))\\)|cron\\(\\S+ \\S+ (\\? \\S+ [^?\\s]+|[^?\\s]+ \\S+ \\?) \\S+\\))$", var.schedule))
    error_message = "Write `schedule` like `rate(1 hour)` or `rate(5 minutes)`, or like `cron(0 3 * * ? *)`: six fields, with `?` for either the day of the month or the day of the week."
  }

  validation {
    condition     = var.schedule == null || var.event_bus == "default"
    error_message = "Only the default bus has schedules: remove `event_bus`."
  }
}

variable "event_pattern" {
  description = "The events that the rule matches, as JSON from `!json` or `!file`."
  type        = string
  default     = null

  validation {
    condition     = (var.event_pattern == null) != (var.schedule == null)
    error_message = "Write either `schedule` or `event_pattern`."
  }
}

variable "event_bus" {
  description = "Name of the bus. Changing it replaces the rule."
  type        = string
  default     = "default"
  nullable    = false
}

variable "enabled" {
  description = "Whether the rule fires."
  type        = bool
  default     = true
  nullable    = false
}

variable "targets" {
  description = <<-EOT
    Targets, keyed by name. Each is one `function_name`, `queue_name` or `topic_name`, or one of the ARNs. It gets the
    event, the part at `input_path`, or the JSON in `input`. A FIFO queue needs `message_group_id`. What cannot be
    delivered goes to `dead_letter_queue_name`, whose `senders` must admit `events.amazonaws.com` for this rule's ARN.
    Write that ARN as text, since a `!ref` would be a cycle.
  EOT
  type = map(object({
    function_arn          = optional(string)
    queue_arn             = optional(string)
    topic_arn             = optional(string)
    state_machine_arn     = optional(string)
    event_bus_arn         = optional(string)
    input                 = optional(string)
    input_path            = optional(string)
    message_group_id      = optional(string)
    dead_letter_queue_arn = optional(string)
  }))
  nullable = false

  validation {
    condition     = length(var.targets) >= 1 && length(var.targets) <= 5 && alltrue([for name in keys(var.targets) : can(regex("^[\\w.-]{1,64}$", name))])
    error_message = "Write one to five `targets`, each with a key of at most 64 letters, digits and `_.-`."
  }

  validation {
    condition = alltrue([
      for it in var.targets : length(compact([it.function_arn, it.queue_arn, it.topic_arn, it.state_machine_arn, it.event_bus_arn])) == 1
    ])
    error_message = "Give each target exactly one function, queue, topic, state machine or bus."
  }

  validation {
    condition     = alltrue([for it in var.targets : length(compact([it.input, it.input_path, it.event_bus_arn])) <= 1])
    error_message = "Give a target `input` or `input_path`, not both, and give a bus neither."
  }

  validation {
    condition     = alltrue([for it in var.targets : endswith(coalesce(it.queue_arn, "none"), ".fifo") == (it.message_group_id != null)])
    error_message = "Write `message_group_id` for each target that is a FIFO queue, and for no other."
  }
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what the role may do."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for the rule and its role."
  type        = map(string)
  default     = {}
  nullable    = false
}
