variable "name" {
  description = "Name of the setting. A resource takes five, and its own `diagnostics` input uses the name `log-analytics`."
  type        = string
  nullable    = false
}

variable "target_resource_id" {
  description = "ID of the resource. Write `target_name` instead for a catalog entry, as `TYPE.NAME` if several have that name."
  type        = string
  default     = null

  validation {
    condition     = (var.target_resource_id != null) != var.subscription
    error_message = "Write exactly one of `target_name`, `target_resource_id` and `subscription: true`."
  }
}

variable "subscription" {
  description = "Whether to send the activity log of the entry's subscription."
  type        = bool
  default     = false
  nullable    = false
}

variable "log_categories" {
  description = <<-EOT
    Kinds of log to send, such as `AuditEvent`; all by default. Write [] for a resource that has only metrics. A storage
    account's logs belong to its services, such as `ID/blobServices/default`.
  EOT
  type        = set(string)
  default     = null

  validation {
    condition     = var.log_categories == null ? true : length(var.log_categories) + length(var.metric_categories) > 0
    error_message = "The setting would send nothing: add `metric_categories`, or remove `log_categories`."
  }

  validation {
    condition     = var.log_categories != null || !can(regex("(?i)/providers/Microsoft[.](Storage/storageAccounts|Web/serverFarms|Cache/redisEnterprise)/[^/]+$", var.target_resource_id))
    error_message = "This resource has only metrics: write `log_categories: []` with `metric_categories`. For the logs of a storage account or of Redis, use its own `diagnostics`."
  }
}

variable "metric_categories" {
  description = <<-EOT
    Kinds of metric to send. Most resources have only `AllMetrics`, but one that has others, such as a storage account,
    needs those by name, or every plan shows a change.
  EOT
  type        = set(string)
  default     = []
  nullable    = false
}

variable "log_analytics_workspace_id" {
  description = "ID of a workspace to send to. Write `log_analytics_workspace_name` instead for one that the repository manages."
  type        = string
  default     = null

  validation {
    condition     = var.log_analytics_workspace_id != null || var.storage_account_id != null || var.eventhub != null
    error_message = "Add a destination: `log_analytics_workspace_name`, `storage_account_name` or `eventhub`."
  }
}

variable "dedicated_tables_enabled" {
  description = "Whether each kind of log gets its own table in the workspace. For a service that does not offer the choice, it shows as a change in every plan."
  type        = bool
  default     = false
  nullable    = false
}

variable "storage_account_id" {
  description = "ID of an account to archive in, in the resource's region. Write `storage_account_name` instead for one that the repository manages."
  type        = string
  default     = null
}

variable "eventhub" {
  description = "An event hub to stream to, with a rule of its namespace that may manage, send and listen. The namespace must allow keys."
  type        = object({ name = string, authorization_rule_id = string })
  default     = null
}
