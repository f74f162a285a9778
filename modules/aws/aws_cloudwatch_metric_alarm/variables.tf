variable "name" {
  description = "Name of the alarm, unique in its region. Changing it replaces the alarm."
  type        = string
  nullable    = false
}

variable "description" {
  description = "What the alarm means and what to do about it. Notifications include it."
  type        = string
  default     = null
}

variable "namespace" {
  description = "Namespace of the metric, such as `AWS/SQS`."
  type        = string
  default     = null
}

variable "metric" {
  description = "Name of the metric."
  type        = string
  default     = null

  validation {
    condition     = var.formula == null ? var.metric != null && var.namespace != null : var.metric == null && var.namespace == null && length(var.dimensions) == 0
    error_message = "Write either `namespace` and `metric` with their `dimensions`, or `formula`."
  }
}

variable "dimensions" {
  description = "Which resource is measured, such as `{QueueName: jobs}`."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "formula" {
  description = <<-EOT
    Metric math to watch in place of one metric. `expression`, such as `100 * errors / requests`, uses the keys of
    `metrics`.
  EOT
  type = object({
    expression = string
    metrics = map(object({
      namespace  = string
      metric     = string
      dimensions = optional(map(string), {})
      statistic  = optional(string)
    }))
  })
  default = null

  validation {
    condition     = alltrue([for name in flatten([for it in var.formula[*] : keys(it.metrics)]) : can(regex("^[a-z]\\w*$", name)) && name != "result"])
    error_message = "In `formula`, start each key of `metrics` with a lower-case letter, go on with letters, digits and underscores, and call none `result`."
  }
}

variable "statistic" {
  description = <<-EOT
    How a period's samples become one value: `Average`, `Maximum`, `Minimum`, `SampleCount`, `Sum`, or a percentile such
    as `p99`.
  EOT
  type        = string
  default     = "Average"
  nullable    = false

  validation {
    condition     = can(regex("^(Average|Maximum|Minimum|SampleCount|Sum|IQM|(p|tm|wm|tc|ts)[0-9.]+|(PR|TM|WM|TC|TS)\\(.+\\))$", var.statistic))
    error_message = "Write `statistic` as `Average`, `Maximum`, `Minimum`, `SampleCount` or `Sum`, or like `p99`."
  }
}

variable "above" {
  description = "Fires above this value."
  type        = number
  default     = null

  validation {
    condition     = length([for limit in [var.above, var.at_least, var.below, var.at_most] : limit if limit != null]) == 1
    error_message = "Write exactly one of `above`, `at_least`, `below` and `at_most`."
  }
}

variable "at_least" {
  description = "Fires at or above this value."
  type        = number
  default     = null
}

variable "below" {
  description = "Fires below this value."
  type        = number
  default     = null
}

variable "at_most" {
  description = "Fires at or below this value."
  type        = number
  default     = null
}

variable "period" {
  description = "Seconds in each period."
  type        = number
  default     = 300
  nullable    = false

  validation {
    condition     = contains([10, 20, 30], var.period) || (var.period > 0 && var.period % 60 == 0)
    error_message = "Write `period` as 10, 20, 30 or a multiple of 60."
  }
}

variable "evaluation_periods" {
  description = "How many of the latest periods are judged."
  type        = number
  default     = 1
  nullable    = false

  validation {
    condition     = var.evaluation_periods >= 1 && var.evaluation_periods * var.period <= (var.period < 3600 ? 86400 : 604800)
    error_message = "Write `evaluation_periods` from 1, covering at most a day, or a week if `period` is an hour or more."
  }
}

variable "datapoints_to_alarm" {
  description = "How many of those periods must break the limit; all by default."
  type        = number
  default     = null

  validation {
    condition     = coalesce(var.datapoints_to_alarm, 1) >= 1 && coalesce(var.datapoints_to_alarm, 1) <= var.evaluation_periods
    error_message = "Write `datapoints_to_alarm` from 1 to `evaluation_periods`."
  }
}

variable "treat_missing_data" {
  description = "How a period with no sample counts. Use `notBreaching` for errors, which are reported only when they happen."
  type        = string
  default     = "missing"
  nullable    = false

  validation {
    condition     = contains(["missing", "ignore", "breaching", "notBreaching"], var.treat_missing_data)
    error_message = "Write `treat_missing_data` as `missing`, `ignore`, `breaching` or `notBreaching`."
  }
}

variable "topic_arns" {
  description = "ARNs of the topics to tell. Write `topic_names` instead for those that the repository manages."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "notify_when_cleared" {
  description = "Whether the topics also hear when the alarm is OK, as it is soon after it is made."
  type        = bool
  default     = true
  nullable    = false
}

variable "action_arns" {
  description = "ARNs of other actions to take when the alarm fires, such as a scaling policy."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = length(var.action_arns) + length(var.topic_arns) <= 5
    error_message = "Write at most five topics and actions in all."
  }
}

variable "actions_enabled" {
  description = "Whether the topics and actions are used. Turn it off to silence the alarm."
  type        = bool
  default     = true
  nullable    = false
}

variable "tags" {
  description = "Tags for the alarm."
  type        = map(string)
  default     = {}
  nullable    = false
}
