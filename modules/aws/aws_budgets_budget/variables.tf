variable "name" {
  description = "Name of the budget, unique in its account. Changing it replaces the budget."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[^:\\\\]{1,100}$", var.name))
    error_message = "Write `name` as at most 100 characters, with no colon or backslash."
  }
}

variable "amount" {
  description = "The limit for each period, before credits and refunds."
  type        = number
  nullable    = false

  validation {
    condition     = var.amount > 0
    error_message = "Write an `amount` above 0."
  }
}

variable "currency" {
  description = "`USD`, or `CNY` in China."
  type        = string
  default     = "USD"
  nullable    = false

  validation {
    condition     = contains(["USD", "CNY"], var.currency)
    error_message = "Write `currency` as `USD` or `CNY`."
  }
}

variable "time_unit" {
  description = "The period after which the count starts again."
  type        = string
  default     = "MONTHLY"
  nullable    = false

  validation {
    condition     = contains(["DAILY", "MONTHLY", "QUARTERLY", "ANNUALLY"], var.time_unit)
    error_message = "Write `time_unit` as `DAILY`, `MONTHLY`, `QUARTERLY` or `ANNUALLY`."
  }
}

variable "actual_percents" {
  description = "Shares of `amount`, in percent, at which the cost so far raises a warning."
  type        = set(number)
  default     = [80, 100]
  nullable    = false
}

variable "forecast_percents" {
  description = "Shares of `amount`, in percent, at which the period's forecast raises a warning."
  type        = set(number)
  default     = [100]
  nullable    = false

  validation {
    condition     = var.time_unit != "DAILY" || length(var.forecast_percents) == 0
    error_message = "A daily budget has no forecast: write `forecast_percents: []`."
  }

  validation {
    condition     = length(var.forecast_percents) + length(var.actual_percents) <= 10
    error_message = "Write at most ten percents in all."
  }
}

variable "emails" {
  description = "Addresses that get the warnings."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = length(var.emails) <= 10 && (length(var.emails) > 0 || var.topic_arn != null)
    error_message = "Say who gets the warnings, with up to ten `emails`, `topic_name`, or both."
  }
}

variable "topic_arn" {
  description = "ARN of a topic in this account that gets the warnings. Write `topic_name` instead for one that the repository manages."
  type        = string
  default     = null
}

variable "services" {
  description = "Counts only these services, named as on the bill, such as `Amazon Relational Database Service`."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "account_ids" {
  description = "Counts only these accounts, in a budget of the organization's management account."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "cost_tags" {
  description = "Counts only resources that have one of these tags. Each must be active as a cost allocation tag."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "tags" {
  description = "Tags for the budget."
  type        = map(string)
  default     = {}
  nullable    = false
}
