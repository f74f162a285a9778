variable "name" {
  description = "Name of the alert."
  type        = string
  nullable    = false
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "location" {
  description = "Region, which must be the target's; the resource group's by default."
  type        = string
  default     = null
}

variable "description" {
  description = "What the alert means, and what to do about it. Messages show this."
  type        = string
  default     = null
}

variable "target_resource_id" {
  description = <<-EOT
    ID of the workspace or Application Insights component to query. Write `target_name` instead for one that the
    repository manages, or `hub_name` for a hub's workspace. Changing it replaces the alert.
  EOT
  type        = string
  nullable    = false
}

variable "query" {
  description = "The query, in KQL."
  type        = string
  nullable    = false
}

variable "measure" {
  description = "A column of numbers to compare with `threshold`, in place of the count of rows."
  type = object({
    column      = string
    aggregation = optional(string, "Average")
  })
  default = null

  validation {
    condition     = alltrue([for measure in var.measure[*] : contains(["Average", "Minimum", "Maximum", "Total"], measure.aggregation)])
    error_message = "Write `measure.aggregation` as `Average`, `Minimum`, `Maximum` or `Total`."
  }
}

variable "operator" {
  description = "How the result is compared with `threshold`."
  type        = string
  default     = "GreaterThan"
  nullable    = false

  validation {
    condition     = contains(["Equal", "GreaterThan", "GreaterThanOrEqual", "LessThan", "LessThanOrEqual"], var.operator)
    error_message = "Write `operator` as `Equal`, `GreaterThan`, `GreaterThanOrEqual`, `LessThan` or `LessThanOrEqual`."
  }
}

variable "threshold" {
  description = "The value at which the alert fires."
  type        = number
  default     = 0
  nullable    = false
}

variable "frequency" {
  description = "How often the query runs, from `PT1M` to `P1D`."
  type        = string
  default     = "PT5M"
  nullable    = false

  validation {
    condition     = contains(["PT1M", "PT5M", "PT10M", "PT15M", "PT30M", "PT45M", "PT1H", "PT2H", "PT3H", "PT4H", "PT5H", "PT6H", "P1D"], var.frequency)
    error_message = "Write `frequency` as `PT1M`, `PT5M`, `PT10M`, `PT15M`, `PT30M`, `PT45M`, `PT1H`, `PT2H`, `PT3H`, `PT4H`, `PT5H`, `PT6H` or `P1D`."
  }
}

variable "window_size" {
  description = "How far back each query looks, from `PT1M` to `P2D`."
  type        = string
  default     = "PT5M"
  nullable    = false

  validation {
    condition = try(
      index(["PT1M", "PT5M", "PT10M", "PT15M", "PT30M", "PT45M", "PT1H", "PT2H", "PT3H", "PT4H", "PT5H", "PT6H", "P1D", "P2D"], var.window_size) >=
      index(["PT1M", "PT5M", "PT10M", "PT15M", "PT30M", "PT45M", "PT1H", "PT2H", "PT3H", "PT4H", "PT5H", "PT6H", "P1D"], var.frequency),
      false
    )
    error_message = "Write `window_size` as `P2D` or a value that `frequency` takes, and no shorter than `frequency`."
  }
}

variable "skip_query_validation" {
  description = "Whether to accept a query of a table that has no rows yet, which Azure otherwise refuses."
  type        = bool
  default     = false
  nullable    = false
}

variable "severity" {
  description = "From 0, which is critical, to 4, which is verbose."
  type        = number
  default     = 2
  nullable    = false

  validation {
    condition     = contains([0, 1, 2, 3, 4], var.severity)
    error_message = "Write `severity` as a whole number from 0 to 4."
  }
}

variable "action_group_ids" {
  description = "IDs of the groups to tell. Write `action_group_names` instead for those that the repository manages."
  type        = list(string)
  nullable    = false

  validation {
    condition     = length(var.action_group_ids) <= 5
    error_message = "Azure allows five action groups on one alert."
  }
}

variable "enabled" {
  description = "Whether the rule is evaluated."
  type        = bool
  default     = true
  nullable    = false
}

variable "tags" {
  description = "Tags for the alert."
  type        = map(string)
  default     = {}
  nullable    = false
}
