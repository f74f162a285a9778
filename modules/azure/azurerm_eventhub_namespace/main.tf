locals {
  consumer_groups = merge([
    for hub, settings in var.event_hubs : { for name in settings.consumer_groups : "${hub}/${name}" => { name = name, hub = hub } }
  ]...)

  private_link = {
    id    = azurerm_eventhub_namespace.this.id
    zones = { namespace = "privatelink.servicebus.windows.net" }
  }
}

resource "azurerm_eventhub_namespace" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  sku                      = var.sku
  capacity                 = var.capacity
  auto_inflate_enabled     = var.maximum_throughput_units != null
  maximum_throughput_units = var.maximum_throughput_units

  minimum_tls_version           = "1.2"
  local_authentication_enabled  = var.local_authentication_enabled
  public_network_access_enabled = var.public_network_access_enabled

  # Written even when open: left out, the provider would keep the last rules.
  network_rulesets = [{
    default_action                 = length(var.ip_rules) > 0 ? "Deny" : "Allow"
    ip_rule                        = [for range in var.ip_rules : { action = "Allow", ip_mask = range }]
    virtual_network_rule           = []
    public_network_access_enabled  = var.public_network_access_enabled
    trusted_service_access_enabled = var.trusted_services_allowed
  }]

  tags = var.tags
}

resource "azurerm_eventhub" "this" {
  for_each = var.event_hubs

  name              = each.key
  namespace_id      = azurerm_eventhub_namespace.this.id
  partition_count   = each.value.partition_count
  message_retention = each.value.retention_in_days
}

resource "azurerm_eventhub_consumer_group" "this" {
  for_each = local.consumer_groups

  name                = each.value.name
  resource_group_name = azurerm_eventhub_namespace.this.resource_group_name
  namespace_name      = azurerm_eventhub_namespace.this.name
  eventhub_name       = azurerm_eventhub.this[each.value.hub].name
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_eventhub_namespace.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
