data "azuread_group" "principal" {
  count = var.group_name == null ? 0 : 1

  display_name     = var.group_name
  security_enabled = true
}

data "azurerm_client_config" "current" {
  count = var.subscription ? 1 : 0
}

resource "azurerm_role_assignment" "this" {
  scope                = var.subscription ? "/subscriptions/${data.azurerm_client_config.current[0].subscription_id}" : var.scope
  role_definition_name = var.role_definition_name
  description          = var.description

  # Told the type, Azure accepts a new identity that has not yet reached every region.
  principal_id   = var.group_name == null ? coalesce(var.principal_id, var.group_object_id) : data.azuread_group.principal[0].object_id
  principal_type = var.group_name == null && var.group_object_id == null ? var.principal_type : "Group"

  condition         = var.condition
  condition_version = var.condition == null ? null : "2.0"
}
