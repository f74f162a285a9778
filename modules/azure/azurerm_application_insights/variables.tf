variable "name" {
  description = "Name of the component. Changing it replaces the component."
  type        = string
  nullable    = false
}

variable "resource_group" {
  description = "The resource group. Write `resource_group_name` instead for one that the repository manages."
  type        = object({ name = string, location = string })
  nullable    = false
}

variable "location" {
  description = "Region; the resource group's by default."
  type        = string
  default     = null
}

variable "log_analytics_workspace_id" {
  description = "ID of the workspace that stores the telemetry. Write `log_analytics_workspace_name` instead for one that the repository manages."
  type        = string
  nullable    = false
}

variable "application_type" {
  description = "`web`, `java` or `other`, which only changes what the portal shows. Changing it replaces the component."
  type        = string
  default     = "web"
  nullable    = false
}

variable "local_authentication_enabled" {
  description = <<-EOT
    Whether the connection string is enough to send telemetry, as a browser needs. Otherwise a sender signs in with
    Entra ID, and needs the role `Monitoring Metrics Publisher` on the component.
  EOT
  type        = bool
  default     = false
  nullable    = false
}

variable "sampling_percentage" {
  description = "How much of the telemetry is kept."
  type        = number
  default     = 100
  nullable    = false

  validation {
    condition     = var.sampling_percentage > 0 && var.sampling_percentage <= 100
    error_message = "Write a `sampling_percentage` above 0, and at most 100."
  }
}

variable "daily_data_cap_in_gb" {
  description = "Gigabytes a day after which telemetry is dropped."
  type        = number
  default     = 100
  nullable    = false
}

variable "retention_in_days" {
  description = "How long telemetry is kept."
  type        = number
  default     = 90
  nullable    = false

  validation {
    condition     = contains([30, 60, 90, 120, 180, 270, 365, 550, 730], var.retention_in_days)
    error_message = "Write `retention_in_days` as 30, 60, 90, 120, 180, 270, 365, 550 or 730."
  }
}

variable "internet_ingestion_enabled" {
  description = "Whether telemetry is accepted from outside an Azure Monitor private link scope."
  type        = bool
  default     = true
  nullable    = false
}

variable "internet_query_enabled" {
  description = "Whether queries are accepted from outside an Azure Monitor private link scope."
  type        = bool
  default     = true
  nullable    = false
}

variable "tags" {
  description = "Tags for the component."
  type        = map(string)
  default     = {}
  nullable    = false
}
