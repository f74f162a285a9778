description: A private address in a subnet for a service, registered in private DNS.
category: network
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  subnet_name: {module: azurerm_subnet, output: id, input: subnet_id}
  private_dns_zone_names: {module: azurerm_private_dns_zone, output: id, input: private_dns_zone_ids}
  target_name:
    output: id
    input: private_connection_resource_id
    module:
      - azurerm_container_app_environment
      - azurerm_container_registry
      - azurerm_cosmosdb_account
      - azurerm_eventhub_namespace
      - azurerm_key_vault
      - azurerm_kubernetes_cluster
      - azurerm_linux_function_app
      - azurerm_linux_web_app
      - azurerm_managed_redis
      - azurerm_mssql_server
      - azurerm_postgresql_flexible_server
      - azurerm_servicebus_namespace
      - azurerm_storage_account
