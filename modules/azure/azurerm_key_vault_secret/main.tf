resource "azurerm_key_vault_secret" "this" {
  name         = var.name
  key_vault_id = var.key_vault_id

  value_wo         = var.value
  value_wo_version = var.value_version

  content_type    = var.content_type
  not_before_date = var.not_before_date
  expiration_date = var.expiration_date

  tags = var.tags
}
