resource "azurerm_monitor_action_group" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  short_name          = coalesce(var.short_name, substr(var.name, 0, 12))
  enabled             = var.enabled

  dynamic "email_receiver" {
    for_each = var.emails

    content {
      name                    = email_receiver.key
      email_address           = email_receiver.value
      use_common_alert_schema = true
    }
  }

  dynamic "sms_receiver" {
    for_each = var.text_messages

    content {
      name         = sms_receiver.key
      country_code = sms_receiver.value.country_code
      phone_number = sms_receiver.value.phone_number
    }
  }

  dynamic "webhook_receiver" {
    for_each = var.webhooks

    content {
      name                    = webhook_receiver.key
      use_common_alert_schema = true

      # A webhook's URL is usually its password too, and the provider does not mark it.
      service_uri = sensitive(webhook_receiver.value)
    }
  }

  tags = var.tags
}
