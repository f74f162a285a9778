locals {
  subscriptions = merge([
    for topic, settings in var.topics : {
      for name, subscription in settings.subscriptions : "${topic}/${name}" => merge(subscription, { name = name, topic = topic })
    }
  ]...)

  private_link = {
    id    = azurerm_servicebus_namespace.this.id
    zones = { namespace = "privatelink.servicebus.windows.net" }
  }
}

resource "azurerm_servicebus_namespace" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  sku                          = var.sku
  capacity                     = var.sku == "Premium" ? var.capacity : 0
  premium_messaging_partitions = var.sku == "Premium" ? 1 : 0

  minimum_tls_version           = "1.2"
  local_auth_enabled            = var.local_authentication_enabled
  public_network_access_enabled = var.public_network_access_enabled

  # Azure does not take `Deny` without a rule.
  network_rule_set {
    default_action                = length(var.ip_rules) > 0 ? "Deny" : "Allow"
    ip_rules                      = var.ip_rules
    public_network_access_enabled = var.public_network_access_enabled
    trusted_services_allowed      = var.trusted_services_allowed
  }

  tags = var.tags
}

resource "azurerm_servicebus_queue" "this" {
  for_each = var.queues

  name         = each.key
  namespace_id = azurerm_servicebus_namespace.this.id

  lock_duration                = each.value.lock_duration
  max_delivery_count           = each.value.max_delivery_count
  default_message_ttl          = each.value.default_message_ttl
  max_size_in_megabytes        = each.value.max_size_in_megabytes
  requires_session             = each.value.requires_session
  requires_duplicate_detection = each.value.requires_duplicate_detection

  dead_lettering_on_message_expiration = true
}

resource "azurerm_servicebus_topic" "this" {
  for_each = var.topics

  name         = each.key
  namespace_id = azurerm_servicebus_namespace.this.id

  default_message_ttl          = each.value.default_message_ttl
  max_size_in_megabytes        = each.value.max_size_in_megabytes
  requires_duplicate_detection = each.value.requires_duplicate_detection
}

resource "azurerm_servicebus_subscription" "this" {
  for_each = local.subscriptions

  name     = each.value.name
  topic_id = azurerm_servicebus_topic.this[each.value.topic].id

  lock_duration      = each.value.lock_duration
  max_delivery_count = each.value.max_delivery_count
  requires_session   = each.value.requires_session
  forward_to         = each.value.forward_to

  dead_lettering_on_message_expiration = true

  depends_on = [azurerm_servicebus_queue.this]
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_servicebus_namespace.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
