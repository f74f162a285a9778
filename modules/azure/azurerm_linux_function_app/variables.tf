variable "application_stack" {
  description = "What it runs: one language version, a custom handler or an image. .NET runs isolated."
  type = object({
    dotnet_version          = optional(string)
    java_version            = optional(string)
    node_version            = optional(string)
    powershell_core_version = optional(string)
    python_version          = optional(string)
    use_custom_runtime      = optional(bool)
    docker = optional(object({
      registry_url = string
      image_name   = string
      image_tag    = string
    }))
  })
  nullable = false

  validation {
    condition     = length([for field, value in var.application_stack : field if value != null]) == 1
    error_message = "Write exactly one runtime in `application_stack`, such as `python_version: \"3.12\"`."
  }
}

variable "storage_account_id" {
  description = "ID of the host's storage account, on which the app's identity needs `Storage Blob Data Owner`."
  type        = string
  nullable    = false
}

variable "storage_identity_client_id" {
  description = "Client ID of the user-assigned identity that reaches the storage. The system-assigned one does by default."
  type        = string
  default     = null

  validation {
    condition     = var.storage_identity_client_id != null || var.storage_account_access_key != null || length(var.identity.identity_ids) == 0 || strcontains(coalesce(var.identity.type, "UserAssigned"), "SystemAssigned")
    error_message = "Add `storage_identity_name`: this app has no system-assigned identity to reach its storage with."
  }
}

variable "storage_account_access_key" {
  description = "Key in place of an identity. An elastic or consumption plan needs it to keep the app's files in a share."
  type        = string
  default     = null
  sensitive   = true
}

variable "functions_extension_version" {
  description = "Version of the Functions runtime."
  type        = string
  default     = "~4"
  nullable    = false
}

variable "site_config" {
  description = "Settings of the host. Turn `always_on` off on an elastic or consumption plan. By default all outbound traffic uses the subnet, if there is one, and images from an Azure registry are pulled by identity. The catalog's Application Insights also needs `APPLICATIONINSIGHTS_AUTHENTICATION_STRING` in `app_settings`."
  type = object({
    always_on                                     = optional(bool, true)
    app_scale_limit                               = optional(number)
    elastic_instance_minimum                      = optional(number)
    pre_warmed_instance_count                     = optional(number)
    runtime_scale_monitoring_enabled              = optional(bool)
    application_insights_connection_string        = optional(string)
    app_command_line                              = optional(string)
    health_check_path                             = optional(string)
    health_check_eviction_time_in_min             = optional(number, 10)
    http2_enabled                                 = optional(bool, true)
    websockets_enabled                            = optional(bool, false)
    minimum_tls_version                           = optional(string, "1.2")
    vnet_route_all_enabled                        = optional(bool)
    container_registry_use_managed_identity       = optional(bool)
    container_registry_managed_identity_client_id = optional(string)
    cors = optional(object({
      allowed_origins     = list(string)
      support_credentials = optional(bool, false)
    }))
  })
  default  = {}
  nullable = false
}

variable "auth_settings_v2" {
  description = "Makes every caller sign in with Entra ID."
  type = object({
    unauthenticated_action = optional(string, "Return401")
    excluded_paths         = optional(list(string))
    active_directory_v2 = object({
      client_id                  = string
      tenant_auth_endpoint       = string
      client_secret_setting_name = optional(string)
      allowed_audiences          = optional(list(string))
      allowed_applications       = optional(list(string))
      allowed_groups             = optional(list(string))
    })
  })
  default = null
}

variable "diagnostics" {
  description = "Sends the functions' logs to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}
