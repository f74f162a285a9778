locals {
  has_subnet     = var.virtual_network_subnet_id != null
  azure_registry = strcontains(coalesce(var.application_stack.docker_registry_url, "none"), ".azurecr.")

  private_link = {
    id    = azurerm_linux_web_app.this.id
    zones = { sites = "privatelink.azurewebsites.net" }
  }
}

resource "azurerm_linux_web_app" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  service_plan_id                 = var.service_plan_id
  enabled                         = var.enabled
  key_vault_reference_identity_id = var.key_vault_reference_identity_id
  app_settings                    = var.app_settings
  client_affinity_enabled         = var.client_affinity_enabled

  https_only                                     = true
  ftp_publish_basic_authentication_enabled       = false
  webdeploy_publish_basic_authentication_enabled = false
  client_certificate_enabled                     = var.client_certificate_mode != null
  client_certificate_mode                        = var.client_certificate_mode
  public_network_access_enabled                  = var.public_network_access_enabled
  virtual_network_subnet_id                      = var.virtual_network_subnet_id
  vnet_image_pull_enabled                        = var.vnet_image_pull_enabled != null ? var.vnet_image_pull_enabled : local.has_subnet

  site_config {
    always_on           = var.site_config.always_on
    worker_count        = var.site_config.worker_count
    app_command_line    = var.site_config.app_command_line
    http2_enabled       = var.site_config.http2_enabled
    websockets_enabled  = var.site_config.websockets_enabled
    minimum_tls_version = var.site_config.minimum_tls_version
    ftps_state          = "Disabled"
    use_32_bit_worker   = false

    health_check_path                 = var.site_config.health_check_path
    health_check_eviction_time_in_min = var.site_config.health_check_path == null ? null : var.site_config.health_check_eviction_time_in_min

    container_registry_use_managed_identity       = coalesce(var.site_config.container_registry_use_managed_identity, local.azure_registry)
    container_registry_managed_identity_client_id = var.site_config.container_registry_managed_identity_client_id

    vnet_route_all_enabled        = coalesce(var.site_config.vnet_route_all_enabled, local.has_subnet)
    ip_restriction_default_action = contains(values(var.ip_restriction)[*].action, "Allow") ? "Deny" : "Allow"
    scm_use_main_ip_restriction   = true

    application_stack {
      docker_image_name   = var.application_stack.docker_image_name
      docker_registry_url = var.application_stack.docker_registry_url
      dotnet_version      = var.application_stack.dotnet_version
      go_version          = var.application_stack.go_version
      java_version        = var.application_stack.java_version
      java_server         = var.application_stack.java_server
      java_server_version = var.application_stack.java_server_version
      node_version        = var.application_stack.node_version
      php_version         = var.application_stack.php_version
      python_version      = var.application_stack.python_version
    }

    dynamic "ip_restriction" {
      for_each = var.ip_restriction

      content {
        name                      = ip_restriction.key
        priority                  = ip_restriction.value.priority
        action                    = ip_restriction.value.action
        ip_address                = ip_restriction.value.ip_address
        service_tag               = ip_restriction.value.service_tag
        virtual_network_subnet_id = ip_restriction.value.virtual_network_subnet_id
      }
    }

    dynamic "cors" {
      for_each = var.site_config.cors[*]

      content {
        allowed_origins     = cors.value.allowed_origins
        support_credentials = cors.value.support_credentials
      }
    }
  }

  logs {
    http_logs {
      file_system {
        retention_in_days = var.http_logs.retention_in_days
        retention_in_mb   = var.http_logs.retention_in_mb
      }
    }
  }

  dynamic "connection_string" {
    for_each = var.connection_string

    content {
      name  = connection_string.key
      type  = connection_string.value.type
      value = connection_string.value.value
    }
  }

  dynamic "sticky_settings" {
    for_each = var.sticky_settings[*]

    content {
      app_setting_names       = sticky_settings.value.app_setting_names
      connection_string_names = sticky_settings.value.connection_string_names
    }
  }

  dynamic "auth_settings_v2" {
    for_each = var.auth_settings_v2[*]

    content {
      auth_enabled           = true
      require_authentication = true
      default_provider       = "azureactivedirectory"
      unauthenticated_action = auth_settings_v2.value.unauthenticated_action
      excluded_paths         = auth_settings_v2.value.excluded_paths

      active_directory_v2 {
        client_id                  = auth_settings_v2.value.active_directory_v2.client_id
        tenant_auth_endpoint       = auth_settings_v2.value.active_directory_v2.tenant_auth_endpoint
        client_secret_setting_name = auth_settings_v2.value.active_directory_v2.client_secret_setting_name
        allowed_audiences          = auth_settings_v2.value.active_directory_v2.allowed_audiences
        allowed_applications       = auth_settings_v2.value.active_directory_v2.allowed_applications
        allowed_groups             = auth_settings_v2.value.active_directory_v2.allowed_groups
      }

      login {}
    }
  }

  dynamic "identity" {
    for_each = var.identity[*]

    content {
      type         = coalesce(identity.value.type, length(identity.value.identity_ids) > 0 ? "UserAssigned" : "SystemAssigned")
      identity_ids = identity.value.identity_ids
    }
  }

  tags = var.tags

  lifecycle {
    # Azure adds these when the app reports to Application Insights.
    ignore_changes = [
      tags["hidden-link: /app-insights-conn-string"],
      tags["hidden-link: /app-insights-instrumentation-key"],
      tags["hidden-link: /app-insights-resource-id"],
    ]
  }
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_linux_web_app.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  dynamic "enabled_log" {
    for_each = ["AppServiceHTTPLogs", "AppServiceConsoleLogs", "AppServiceAppLogs", "AppServiceAuditLogs", "AppServiceIPSecAuditLogs", "AppServicePlatformLogs"]

    content {
      category = enabled_log.value
    }
  }
}
