azurerm_resource_group:
  cluster: {location: westeurope}

azurerm_user_assigned_identity:
  cluster: {resource_group_name: cluster}

azurerm_kubernetes_cluster:
  main:
    resource_group_name: cluster
    identity: {identity_names: [cluster]}
    depends_on: [azurerm_role_assignment.cluster-joins-nodes]
    sku_tier: !var tier
    default_node_pool:
      subnet_name: nodes
      vm_size: !var vm_size
      min_count: !var min_nodes
      max_count: !var max_nodes
      zones: !var zones
    private_cluster_public_fqdn_enabled: true # so that runners in the hub resolve its private address
    key_vault_secrets_provider: {}
    diagnostics: {log_analytics_workspace_id: !ref network:azurerm_management_hub.hub.log_analytics_workspace_id}

azurerm_role_assignment:
  cluster-joins-nodes:
    identity_name: cluster
    scope_name: azurerm_subnet.nodes
    role_definition_name: Network Contributor
  platform-runs-cluster:
    group_name: Platform Engineers
    scope_name: azurerm_kubernetes_cluster.main
    role_definition_name: !var engineers_role
