resource "azurerm_application_insights" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = coalesce(var.location, var.resource_group.location)

  workspace_id     = var.log_analytics_workspace_id
  application_type = var.application_type

  sampling_percentage  = var.sampling_percentage
  daily_data_cap_in_gb = var.daily_data_cap_in_gb
  retention_in_days    = var.retention_in_days

  local_authentication_disabled = !var.local_authentication_enabled
  internet_ingestion_enabled    = var.internet_ingestion_enabled
  internet_query_enabled        = var.internet_query_enabled

  tags = var.tags
}
