locals {
  location = coalesce(var.location, var.resource_group.location)
  network  = split("/", var.virtual_network_id)
}

resource "azurerm_subnet" "this" {
  name                 = "AzureFirewallSubnet"
  resource_group_name  = local.network[4]
  virtual_network_name = local.network[8]
  address_prefixes     = [var.address_prefix]
}

resource "azurerm_public_ip" "this" {
  name                = coalesce(var.address_name, var.name)
  resource_group_name = var.resource_group.name
  location            = local.location
  allocation_method   = "Static"
  sku                 = "Standard"
  zones               = var.zones

  tags = var.tags
}

resource "azurerm_firewall_policy" "this" {
  name                     = coalesce(var.policy_name, var.name)
  resource_group_name      = var.resource_group.name
  location                 = local.location
  sku                      = var.sku_tier
  threat_intelligence_mode = var.threat_mode

  dynamic "dns" {
    for_each = var.dns_proxy_enabled ? [true] : []

    content {
      proxy_enabled = true
    }
  }

  dynamic "intrusion_detection" {
    for_each = var.sku_tier == "Premium" ? [true] : []

    content {
      mode = var.threat_mode
    }
  }

  tags = var.tags
}

resource "azurerm_firewall_policy_rule_collection_group" "this" {
  name               = "allowed"
  firewall_policy_id = azurerm_firewall_policy.this.id
  priority           = 1000

  dynamic "network_rule_collection" {
    for_each = length(var.network_rules) > 0 ? [true] : []

    content {
      name     = "network"
      priority = 1000
      action   = "Allow"

      dynamic "rule" {
        for_each = var.network_rules

        content {
          name                  = rule.key
          protocols             = rule.value.protocols
          source_addresses      = rule.value.source_addresses
          destination_addresses = rule.value.destination_addresses
          destination_fqdns     = rule.value.destination_fqdns
          destination_ports     = rule.value.destination_ports
        }
      }
    }
  }

  dynamic "application_rule_collection" {
    for_each = length(var.application_rules) > 0 ? [true] : []

    content {
      name     = "application"
      priority = 2000
      action   = "Allow"

      dynamic "rule" {
        for_each = var.application_rules

        content {
          name                  = rule.key
          source_addresses      = rule.value.source_addresses
          destination_fqdns     = rule.value.destination_fqdns
          destination_fqdn_tags = rule.value.destination_fqdn_tags

          dynamic "protocols" {
            for_each = rule.value.protocols

            content {
              type = protocols.key
              port = protocols.value
            }
          }
        }
      }
    }
  }
}

resource "azurerm_firewall" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = local.location

  sku_name           = "AZFW_VNet"
  sku_tier           = var.sku_tier
  zones              = var.zones
  firewall_policy_id = azurerm_firewall_policy.this.id

  ip_configuration {
    name                 = "primary"
    subnet_id            = azurerm_subnet.this.id
    public_ip_address_id = azurerm_public_ip.this.id
  }

  tags = var.tags

  # Azure refuses a change to a policy while a firewall is taking it up.
  depends_on = [azurerm_firewall_policy_rule_collection_group.this]

  lifecycle {
    # Azure does not delete a policy or an address that is in use. The apply would stop there, with the rules gone.
    replace_triggered_by = [azurerm_firewall_policy.this.id, azurerm_public_ip.this.id]
  }
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                           = "log-analytics"
  target_resource_id             = azurerm_firewall.this.id
  log_analytics_workspace_id     = var.diagnostics.log_analytics_workspace_id
  log_analytics_destination_type = "Dedicated"

  enabled_log {
    category_group = "allLogs"
  }
}
