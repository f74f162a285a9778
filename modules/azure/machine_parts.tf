# A machine's network interface, disk attachments and extensions. The Linux and Windows modules link to this file, and
# set `local.machine_id`. A module that both called would give these resources other addresses.

locals {
  location = coalesce(var.location, var.resource_group.location)
}

resource "azurerm_network_interface" "this" {
  name                = "${var.name}-nic"
  resource_group_name = var.resource_group.name
  location            = local.location

  accelerated_networking_enabled = var.accelerated_networking_enabled
  ip_forwarding_enabled          = var.ip_forwarding_enabled

  ip_configuration {
    name                          = "primary"
    private_ip_address_allocation = var.private_ip_address == null ? "Dynamic" : "Static"
    private_ip_address            = var.private_ip_address
    subnet_id                     = var.subnet_id
    public_ip_address_id          = var.public_ip_address_id
  }

  tags = var.tags
}

resource "azurerm_network_interface_security_group_association" "this" {
  count = length(var.network_security_group[*]) > 0 ? 1 : 0

  network_interface_id      = azurerm_network_interface.this.id
  network_security_group_id = var.network_security_group.id
}

resource "azurerm_network_interface_application_security_group_association" "this" {
  for_each = var.application_security_group_ids

  network_interface_id          = azurerm_network_interface.this.id
  application_security_group_id = each.value
}

resource "azurerm_virtual_machine_data_disk_attachment" "this" {
  for_each = var.data_disks

  virtual_machine_id        = local.machine_id
  managed_disk_id           = each.value.managed_disk_id
  lun                       = each.value.lun
  caching                   = each.value.caching
  write_accelerator_enabled = each.value.write_accelerator_enabled
}

resource "azurerm_virtual_machine_extension" "this" {
  for_each = var.extensions

  name                       = each.key
  virtual_machine_id         = local.machine_id
  auto_upgrade_minor_version = true
  publisher                  = each.value.publisher
  type                       = each.value.type
  type_handler_version       = each.value.type_handler_version
  automatic_upgrade_enabled  = each.value.automatic_upgrade_enabled
  settings                   = each.value.settings
  protected_settings         = each.value.protected_settings

  tags = var.tags

  # A set-up script expects its disks.
  depends_on = [azurerm_virtual_machine_data_disk_attachment.this]
}
