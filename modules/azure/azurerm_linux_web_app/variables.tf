variable "application_stack" {
  description = "What it runs: one language version, or `docker_image_name` with its tag and registry. Java also needs its server."
  type = object({
    docker_image_name   = optional(string)
    docker_registry_url = optional(string)
    dotnet_version      = optional(string)
    go_version          = optional(string)
    java_version        = optional(string)
    java_server         = optional(string)
    java_server_version = optional(string)
    node_version        = optional(string)
    php_version         = optional(string)
    python_version      = optional(string)
  })
  nullable = false

  validation {
    condition     = length([for field, value in var.application_stack : field if value != null && !contains(["docker_registry_url", "java_server", "java_server_version"], field)]) == 1
    error_message = "Write exactly one runtime in `application_stack`, such as `python_version: \"3.12\"`."
  }
}

variable "site_config" {
  description = "Settings of the host. Turn `always_on` off on a free plan. By default all outbound traffic uses the subnet, if there is one, and images from an Azure registry are pulled by identity."
  type = object({
    always_on                                     = optional(bool, true)
    worker_count                                  = optional(number)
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

variable "client_affinity_enabled" {
  description = "Whether a cookie keeps a browser on one machine."
  type        = bool
  default     = false
  nullable    = false
}

variable "http_logs" {
  description = "How much of the logs stays on the app's disk."
  type = object({
    retention_in_days = optional(number, 7)
    retention_in_mb   = optional(number, 35)
  })
  default  = {}
  nullable = false
}

variable "auth_settings_v2" {
  description = "Makes every caller sign in with Entra ID."
  type = object({
    unauthenticated_action = optional(string, "RedirectToLoginPage")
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
  description = "Sends the app's logs to a workspace, given as `log_analytics_workspace_name` or by ID."
  type        = object({ log_analytics_workspace_id = string })
  default     = null
}
