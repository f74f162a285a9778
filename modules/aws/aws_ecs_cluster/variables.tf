variable "name" {
  description = "Name of the cluster, unique in its region. Changing it replaces the cluster."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[\\w-]{1,255}$", var.name))
    error_message = "Write `name` with at most 255 letters, digits, `_` and `-`."
  }
}

variable "container_insights" {
  description = "Which metrics CloudWatch collects: `enabled` for each service, `enhanced` for each container too, or `disabled`."
  type        = string
  default     = "enabled"
  nullable    = false

  validation {
    condition     = contains(["enabled", "enhanced", "disabled"], var.container_insights)
    error_message = "Write `container_insights` as `enabled`, `enhanced` or `disabled`."
  }
}

variable "tags" {
  description = "Tags for the cluster."
  type        = map(string)
  default     = {}
  nullable    = false
}
