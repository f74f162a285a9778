locals {
  machine_id = azurerm_linux_virtual_machine.this.id
}

resource "azurerm_linux_virtual_machine" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = local.location

  network_interface_ids        = [azurerm_network_interface.this.id]
  size                         = var.size
  zone                         = var.zone
  availability_set_id          = var.availability_set_id
  proximity_placement_group_id = var.proximity_placement_group_id

  priority        = var.spot == null ? "Regular" : "Spot"
  eviction_policy = one(var.spot[*].eviction_policy)
  max_bid_price   = one(var.spot[*].max_bid_price)

  computer_name                   = var.computer_name
  admin_username                  = var.admin_username
  disable_password_authentication = true
  custom_data                     = var.custom_data == null ? null : base64encode(var.custom_data)
  user_data                       = var.user_data == null ? null : base64encode(var.user_data)

  source_image_id            = var.source_image_id
  license_type               = var.license_type
  encryption_at_host_enabled = var.encryption_at_host_enabled
  secure_boot_enabled        = var.secure_boot_enabled
  vtpm_enabled               = var.vtpm_enabled
  patch_mode                 = var.patch_mode
  patch_assessment_mode      = var.patch_assessment_mode

  dynamic "admin_ssh_key" {
    for_each = var.admin_ssh_keys

    content {
      username   = var.admin_username
      public_key = trimspace(admin_ssh_key.value)
    }
  }

  dynamic "source_image_reference" {
    for_each = var.source_image_id == null ? [var.source_image_reference] : []

    content {
      publisher = source_image_reference.value.publisher
      offer     = source_image_reference.value.offer
      sku       = source_image_reference.value.sku
      version   = source_image_reference.value.version
    }
  }

  dynamic "plan" {
    for_each = var.plan[*]

    content {
      name      = plan.value.name
      product   = plan.value.product
      publisher = plan.value.publisher
    }
  }

  os_disk {
    storage_account_type   = var.os_disk.storage_account_type
    caching                = var.os_disk.caching
    disk_size_gb           = var.os_disk.disk_size_gb
    disk_encryption_set_id = var.os_disk.disk_encryption_set_id
  }

  # Empty, so that Azure keeps the boot log in storage of its own.
  boot_diagnostics {}

  dynamic "identity" {
    for_each = var.identity[*]

    content {
      type         = coalesce(identity.value.type, length(identity.value.identity_ids) > 0 ? "UserAssigned" : "SystemAssigned")
      identity_ids = identity.value.identity_ids
    }
  }

  tags = var.tags

  # The machine must not boot before its firewall rules apply.
  depends_on = [
    azurerm_network_interface_security_group_association.this,
    azurerm_network_interface_application_security_group_association.this,
  ]
}
