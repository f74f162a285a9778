variable "name" {
  description = "UID of the dashboard, which is part of its URL. Changing it replaces the dashboard."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9_-]{1,40}$", var.name))
    error_message = "Write `name` with at most 40 letters, digits, `_` and `-`; the text that people see goes in `title`."
  }
}

variable "title" {
  description = "Name that people see; by default, the one in `config_json`."
  type        = string
  default     = null
}

variable "folder_uid" {
  description = "UID of the folder. Write `folder_name` instead for one that the repository manages."
  type        = string
  default     = null
}

variable "config_json" {
  description = "The dashboard's classic JSON model, from `!file` or `!json`. Its `uid` is replaced by `name`."
  type        = string
  nullable    = false

  validation {
    condition     = can(keys(jsondecode(var.config_json))) && (var.title != null || can(jsondecode(var.config_json).title))
    error_message = "Write `config_json` as a JSON object, and give a `title` in it or beside it."
  }

  validation {
    condition     = !can(jsondecode(var.config_json).apiVersion) && !can(jsondecode(var.config_json).__inputs[0])
    error_message = "Export the dashboard as the classic model, and not for sharing with another instance: Grafana fills in `__inputs` only when a person imports it."
  }
}
