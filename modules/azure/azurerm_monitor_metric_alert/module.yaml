description: An alert that fires while one metric of a resource is beyond a threshold.
category: monitoring
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  action_group_names: {module: azurerm_monitor_action_group, output: id, input: action_group_ids}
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
      - azurerm_dns_zone
      - azurerm_eventhub_namespace
      - azurerm_firewall
      - azurerm_key_vault
      - azurerm_kubernetes_cluster
      - azurerm_linux_function_app
      - azurerm_linux_virtual_machine
      - azurerm_linux_web_app
      - azurerm_log_analytics_workspace
      - azurerm_managed_disk
      - azurerm_managed_redis
      - azurerm_management_hub
      - azurerm_management_spoke
      - azurerm_nat_gateway
      - azurerm_postgresql_flexible_server
      - azurerm_public_ip
      - azurerm_service_plan
      - azurerm_servicebus_namespace
      - azurerm_storage_account
      - azurerm_virtual_network
      - azurerm_windows_virtual_machine
