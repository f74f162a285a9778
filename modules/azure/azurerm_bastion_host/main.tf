locals {
  location = coalesce(var.location, var.resource_group.location)
  network  = split("/", var.virtual_network_id)
}

resource "azurerm_subnet" "this" {
  name                 = "AzureBastionSubnet"
  resource_group_name  = local.network[4]
  virtual_network_name = local.network[8]
  address_prefixes     = [var.address_prefix]
}

resource "azurerm_public_ip" "this" {
  count = var.private_only_enabled ? 0 : 1

  name                = coalesce(var.address_name, var.name)
  resource_group_name = var.resource_group.name
  location            = local.location
  allocation_method   = "Static"
  sku                 = "Standard"
  zones               = var.zones

  tags = var.tags
}

resource "azurerm_bastion_host" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = local.location

  sku         = var.sku
  scale_units = var.scale_units
  zones       = var.zones

  tunneling_enabled  = var.tunneling_enabled
  copy_paste_enabled = var.copy_paste_enabled

  # A shareable link lets its holder reach a machine without signing in to Azure.
  shareable_link_enabled = false

  ip_configuration {
    name                 = var.ip_configuration_name
    subnet_id            = azurerm_subnet.this.id
    public_ip_address_id = one(azurerm_public_ip.this[*].id)
  }

  tags = var.tags
}

resource "azurerm_monitor_diagnostic_setting" "logs" {
  count = length(var.diagnostics[*]) > 0 ? 1 : 0

  name                       = "log-analytics"
  target_resource_id         = azurerm_bastion_host.this.id
  log_analytics_workspace_id = var.diagnostics.log_analytics_workspace_id

  enabled_log {
    category_group = "allLogs"
  }
}
