locals {
  private_link = {
    id    = azurerm_container_registry.this.id
    zones = { registry = "privatelink.azurecr.io" }
  }
}

resource "azurerm_container_registry" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  sku                           = var.sku
  admin_enabled                 = var.admin_enabled
  anonymous_pull_enabled        = var.anonymous_pull_enabled
  data_endpoint_enabled         = var.data_endpoint_enabled
  zone_redundancy_enabled       = var.zone_redundancy_enabled
  retention_policy_in_days      = var.retention_policy_in_days
  public_network_access_enabled = var.public_network_access_enabled
  network_rule_bypass_option    = var.network_rule_bypass_option

  # Written even when open: left out, the provider would keep the last rules.
  network_rule_set = var.sku != "Premium" ? null : [{
    default_action = length(var.ip_rules) > 0 ? "Deny" : "Allow"
    ip_rule        = [for range in var.ip_rules : { action = "Allow", ip_range = range }]
  }]

  dynamic "georeplications" {
    for_each = var.georeplications

    content {
      location                  = georeplications.key
      zone_redundancy_enabled   = georeplications.value.zone_redundancy_enabled
      regional_endpoint_enabled = georeplications.value.regional_endpoint_enabled
      tags                      = var.tags
    }
  }

  dynamic "identity" {
    for_each = var.identity[*]

    content {
      type         = coalesce(identity.value.type, length(identity.value.identity_ids) > 0 ? "UserAssigned" : "SystemAssigned")
      identity_ids = identity.value.identity_ids
    }
  }

  dynamic "encryption" {
    for_each = var.encryption[*]

    content {
      key_vault_key_id   = encryption.value.key_vault_key_id
      identity_client_id = encryption.value.identity_client_id
    }
  }

  tags = var.tags
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_container_registry.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
