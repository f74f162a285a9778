description: Sends a resource's logs and metrics, or the subscription's activity log, to a workspace, a storage account or an event hub.
category: monitoring
references:
  log_analytics_workspace_name: {module: azurerm_log_analytics_workspace, output: id, input: log_analytics_workspace_id}
  storage_account_name: {module: azurerm_storage_account, output: id, input: storage_account_id}
  target_name:
    output: id
    input: target_resource_id
    module:
      - azurerm_application_gateway
      - azurerm_application_insights
      - azurerm_bastion_host
      - azurerm_cdn_frontdoor_profile
      - azurerm_container_app
      - azurerm_container_app_environment
      - azurerm_container_registry
      - azurerm_cosmosdb_account
      - azurerm_eventhub_namespace
      - azurerm_firewall
      - azurerm_key_vault
      - azurerm_kubernetes_cluster
      - azurerm_linux_function_app
      - azurerm_linux_web_app
      - azurerm_log_analytics_workspace
      - azurerm_managed_redis
      - azurerm_management_hub
      - azurerm_management_spoke
      - azurerm_nat_gateway
      - azurerm_network_security_group
      - azurerm_postgresql_flexible_server
      - azurerm_public_ip
      - azurerm_service_plan
      - azurerm_servicebus_namespace
      - azurerm_storage_account
      - azurerm_virtual_network
