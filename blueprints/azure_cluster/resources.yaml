x-part: &part {name: !var prefix, resource_group_name: cluster}
x-logs: &logs {log_analytics_workspace_name: !sub "${network}:main"}

azurerm_resource_group:
  cluster: {name: !var prefix, location: !var location}

azurerm_subnet:
  cluster:
    name: !var prefix
    virtual_network_name: !sub "${network}:main"
    nat_gateway_name: !sub "${network}:main"
    address_prefixes: [!var subnet_cidr]

# The control plane has an identity of its own, so that its role exists before the cluster needs it.
azurerm_user_assigned_identity:
  cluster: *part

azurerm_kubernetes_cluster:
  cluster:
    <<: *part
    kubernetes_version: !var kubernetes_version
    identity: {identity_names: [cluster]}
    default_node_pool:
      vm_size: !var system_vm_size
      subnet_name: cluster
      zones: !var zones
      only_critical_addons_enabled: true
    network_profile: {outbound_type: userAssignedNATGateway}
    key_vault_secrets_provider: {}
    oms_agent: *logs
    diagnostics: *logs
    depends_on: [azurerm_role_assignment.joins-network]

azurerm_kubernetes_cluster_node_pool:
  pool:
    for_each: !var node_pools
    name: !var each.key
    kubernetes_cluster_name: cluster
    subnet_name: cluster
    zones: !var zones
    vm_size: !var each.value.vm_size
    min_count: !var each.value.min_count
    max_count: !var each.value.max_count

azurerm_role_assignment:
  # The whole network, and not the subnet alone, because a private cluster links its DNS zone to it.
  joins-network:
    identity_name: cluster
    scope_name: !sub "${network}:azurerm_virtual_network.main"
    role_definition_name: Network Contributor
  pulls-from:
    for_each: !var registries
    kubelet_identity_name: cluster
    scope_name: !sub "azurerm_container_registry.${each.key}"
    role_definition_name: AcrPull
  admin:
    for_each: !var admin_groups
    group_name: !var each.key
    scope_name: azurerm_kubernetes_cluster.cluster
    role_definition_name: Azure Kubernetes Service RBAC Cluster Admin

outputs:
  name: !ref azurerm_kubernetes_cluster.cluster.name
  oidc_issuer_url: !ref azurerm_kubernetes_cluster.cluster.oidc_issuer_url
