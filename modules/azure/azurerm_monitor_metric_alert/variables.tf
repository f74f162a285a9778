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

variable "description" {
  description = "What the alert means, and what to do about it. Messages show this."
  type        = string
  default     = null
}

variable "target_resource_id" {
  description = "ID of the resource to watch. Write `target_name` instead for a catalog entry, as `TYPE.NAME` if several have that name."
  type        = string
  nullable    = false
}

variable "metric_name" {
  description = "Name of the metric, such as `Percentage CPU`."
  type        = string
  nullable    = false
}

variable "metric_namespace" {
  description = "Namespace of the metric; the resource's type by default."
  type        = string
  default     = null
}

variable "aggregation" {
  description = "How the values of a window are combined."
  type        = string
  default     = "Average"
  nullable    = false

  validation {
    condition     = contains(["Average", "Count", "Minimum", "Maximum", "Total"], var.aggregation)
    error_message = "Write `aggregation` as `Average`, `Count`, `Minimum`, `Maximum` or `Total`."
  }
}

variable "operator" {
  description = "How that result is compared with `threshold`."
  type        = string
  default     = "GreaterThan"
  nullable    = false

  validation {
    condition     = contains(["Equals", "GreaterThan", "GreaterThanOrEqual", "LessThan", "LessThanOrEqual"], var.operator)
    error_message = "Write `operator` as `Equals`, `GreaterThan`, `GreaterThanOrEqual`, `LessThan` or `LessThanOrEqual`."
  }
}

variable "threshold" {
  description = "The value at which the alert fires."
  type        = number
  nullable    = false
}

variable "dimensions" {
  description = "The values to watch of each dimension. Each value fires by itself, and `*` stands for all."
  type        = map(list(string))
  default     = {}
  nullable    = false
}

variable "frequency" {
  description = "How often the metric is checked."
  type        = string
  default     = "PT1M"
  nullable    = false

  validation {
    condition     = contains(["PT1M", "PT5M", "PT15M", "PT30M", "PT1H"], var.frequency)
    error_message = "Write `frequency` as `PT1M`, `PT5M`, `PT15M`, `PT30M` or `PT1H`."
  }
}

variable "window_size" {
  description = "How far back each check looks."
  type        = string
  default     = "PT5M"
  nullable    = false

  validation {
    condition     = try(index(["PT1M", "PT5M", "PT15M", "PT30M", "PT1H", "PT6H", "PT12H", "P1D"], var.window_size) >= index(["PT1M", "PT5M", "PT15M", "PT30M", "PT1H"], var.frequency), false)
    error_message = "Write `window_size` as `PT1M`, `PT5M`, `PT15M`, `PT30M`, `PT1H`, `PT6H`, `PT12H` or `P1D`, and no shorter than `frequency`."
  }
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
