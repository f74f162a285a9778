description: A role for an Entra group or a managed identity, on a catalog entry or the subscription.
category: identity
references:
  identity_name: {module: [azurerm_user_assigned_identity, azuread_application], output: principal_id, input: principal_id}
  entra_group_name: {module: azuread_group, output: principal_id, input: group_object_id}
  kubelet_identity_name: {module: azurerm_kubernetes_cluster, output: kubelet_principal_id, input: principal_id}
  system_identity_name:
    output: principal_id
    input: principal_id
    module:
      - azurerm_container_app
      - azurerm_container_app_environment
      - azurerm_container_registry
      - azurerm_kubernetes_cluster
      - azurerm_linux_function_app
      - azurerm_linux_virtual_machine
      - azurerm_linux_web_app
      - azurerm_mssql_server
      - azurerm_storage_account
      - azurerm_windows_virtual_machine
  storage_share_name: {module: azurerm_storage_share, output: rbac_scope_id, input: scope}
  key_vault_secret_name: {module: azurerm_key_vault_secret, output: rbac_scope_id, input: scope}
  scope_name:
    output: id
    input: scope
    module:
      - azurerm_application_gateway
      - azurerm_application_insights
      - azurerm_application_security_group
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
      - azurerm_kubernetes_cluster_node_pool
      - azurerm_linux_function_app
      - azurerm_linux_virtual_machine
      - azurerm_linux_web_app
      - azurerm_log_analytics_workspace
      - azurerm_managed_disk
      - azurerm_managed_redis
      - azurerm_management_hub
      - azurerm_management_spoke
      - azurerm_mssql_server
      - azurerm_nat_gateway
      - azurerm_network_security_group
      - azurerm_postgresql_flexible_server
      - azurerm_private_dns_zone
      - azurerm_private_endpoint
      - azurerm_public_ip
      - azurerm_resource_group
      - azurerm_route_table
      - azurerm_service_plan
      - azurerm_servicebus_namespace
      - azurerm_storage_account
      - azurerm_storage_container
      - azurerm_subnet
      - azurerm_user_assigned_identity
      - azurerm_virtual_network
      - azurerm_windows_virtual_machine
