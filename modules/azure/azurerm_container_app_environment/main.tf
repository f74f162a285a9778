locals {
  private_link = {
    id    = azurerm_container_app_environment.this.id
    zones = { managedEnvironments = "privatelink.${lower(replace(coalesce(var.location, var.resource_group.location), " ", ""))}.azurecontainerapps.io" }
  }
}

resource "azurerm_container_app_environment" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  # The provider refuses even `false` for these two when there is no subnet.
  internal_load_balancer_enabled = var.internal_load_balancer_enabled ? true : null
  zone_redundancy_enabled        = var.zone_redundancy_enabled ? true : null

  public_network_access              = coalesce(var.public_network_access, var.internal_load_balancer_enabled ? "Disabled" : "Enabled")
  infrastructure_subnet_id           = var.infrastructure_subnet_id
  infrastructure_resource_group_name = var.infrastructure_resource_group_name
  mutual_tls_enabled                 = var.mutual_tls_enabled

  # The direct route to Log Analytics needs the workspace's shared key, which may be turned off.
  logs_destination = "azure-monitor"

  # An environment that starts with no profile must be replaced to get one.
  workload_profile {
    name                  = "Consumption"
    workload_profile_type = "Consumption"
  }

  dynamic "workload_profile" {
    for_each = var.workload_profile

    content {
      name                  = workload_profile.key
      workload_profile_type = workload_profile.value.workload_profile_type
      minimum_count         = workload_profile.value.minimum_count
      maximum_count         = workload_profile.value.maximum_count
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
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_container_app_environment.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
