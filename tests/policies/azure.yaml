# See settings.yaml. A reference to a new resource's ID stands for any value that is unknown until apply.
resource.azurerm_resource_group:
  naming-quiet-prefix: {name: rg-shop, location: westeurope}
  naming-fires-prefix: {name: shop, location: westeurope}
  naming-unchecked-name: {name: !ref resource.azurerm_resource_group.naming-quiet-prefix.id, location: westeurope}
  allowed_regions-quiet-listed-by-display-name: {name: rg-a, location: westeurope}
  allowed_regions-quiet-display-name: {name: rg-b, location: North Europe}
  allowed_regions-fires-display-name: {name: rg-c, location: East US 2}
  allowed_regions-unchecked-location: {name: rg-d, location: !ref resource.azurerm_resource_group.naming-quiet-prefix.id}
  required_tags-quiet-set: {name: rg-e, location: westeurope, tags: {owner: shop}}
  required_tags-fires-absent: {name: rg-f, location: westeurope}

resource.azurerm_container_registry:
  allowed_regions-fires-replica:
    {name: acmeimages, resource_group_name: rg-shop, location: westeurope, sku: Premium, georeplications: [{location: eastus}]}

resource.azurerm_network_security_group:
  network_security-quiet-no-rules: &group {name: nsg, resource_group_name: rg-shop, location: westeurope}
  network_security-fires-inline:
    <<: *group
    name: nsg2
    security_rule:
      - &inline
        name: rdp
        description: ""
        priority: 100
        direction: Inbound
        access: Allow
        protocol: Tcp
        source_port_range: "*"
        source_port_ranges: []
        source_address_prefix: Internet
        source_address_prefixes: []
        source_application_security_group_ids: []
        destination_port_range: "3389"
        destination_port_ranges: []
        destination_address_prefix: "*"
        destination_address_prefixes: []
        destination_application_security_group_ids: []
  network_security-quiet-inline-deny: {<<: *group, name: nsg3, security_rule: [{<<: *inline, access: Deny}]}
  network_security-unchecked-inline:
    <<: *group
    name: nsg4
    security_rule: [{<<: *inline, source_address_prefix: !ref resource.azurerm_resource_group.naming-quiet-prefix.id}]

resource.azurerm_network_security_rule:
  network_security-fires-star: &rule
    name: rule
    resource_group_name: rg-shop
    network_security_group_name: nsg
    priority: 100
    direction: Inbound
    access: Allow
    protocol: "*"
    source_port_range: "*"
    source_address_prefix: "*"
    destination_port_range: "*"
    destination_address_prefix: "*"
  network_security-fires-lists:
    <<: *rule
    source_address_prefix: null
    source_address_prefixes: [10.0.0.0/8, "::/0"]
    destination_port_range: null
    destination_port_ranges: ["443", 1400-1500]
  network_security-quiet-outbound: {<<: *rule, direction: Outbound}
  network_security-quiet-deny: {<<: *rule, access: Deny}
  network_security-quiet-virtual-network: {<<: *rule, source_address_prefix: VirtualNetwork}
  network_security-quiet-https: {<<: *rule, destination_port_range: "443"}
  network_security-unchecked-port: {<<: *rule, destination_port_range: !ref resource.azurerm_resource_group.naming-quiet-prefix.id}

resource.azurerm_windows_virtual_machine:
  allowed_vm_skus-quiet-other-case: &vm
    name: vm
    resource_group_name: rg-shop
    location: westeurope
    size: standard_d2s_v5
    admin_username: operator
    admin_password: !ref resource.azurerm_resource_group.naming-quiet-prefix.id
    network_interface_ids: [!ref resource.azurerm_resource_group.naming-quiet-prefix.id]
    os_disk: {caching: ReadWrite, storage_account_type: Standard_LRS}
    source_image_reference: {publisher: MicrosoftWindowsServer, offer: WindowsServer, sku: 2022-datacenter, version: latest}
  allowed_vm_skus-fires-machine: {<<: *vm, name: vm2, size: Standard_M128s}

resource.azurerm_orchestrated_virtual_machine_scale_set:
  allowed_vm_skus-fires-scale-set:
    &set {name: set, resource_group_name: rg-shop, location: westeurope, platform_fault_domain_count: 1, sku_name: Standard_F72s_v2}
  allowed_vm_skus-quiet-mix:
    {<<: *set, sku_name: Mix, sku_profile: {allocation_strategy: LowestPrice, vm_sizes: [Standard_D2s_v5]}}

resource.azurerm_kubernetes_cluster:
  allowed_vm_skus-fires-default-pool:
    name: aks
    resource_group_name: rg-shop
    location: westeurope
    dns_prefix: aks
    identity: {type: SystemAssigned}
    default_node_pool: {name: system, node_count: 1, vm_size: Standard_E64s_v5}

resource.azurerm_kubernetes_cluster_node_pool:
  allowed_vm_skus-unchecked-left-out: &pool {name: pool, kubernetes_cluster_id: !ref resource.azurerm_resource_group.naming-quiet-prefix.id}
  allowed_vm_skus-quiet-pool: {<<: *pool, vm_size: Standard_D2s_v5}

resource.azurerm_storage_account:
  public_access-fires-provider-default:
    &account {name: acmedata, resource_group_name: rg-shop, location: westeurope, account_tier: Standard, account_replication_type: LRS}
  public_access-quiet-account: {<<: *account, name: acmedata2, allow_nested_items_to_be_public: false}
  storage_encryption-quiet-account: {<<: *account, name: acmedata3}
  storage_encryption-fires-http: {<<: *account, name: acmedata4, https_traffic_only_enabled: false}

resource.azurerm_storage_container:
  public_access-quiet-container: &container {name: data, storage_account_id: !ref resource.azurerm_resource_group.naming-quiet-prefix.id}
  public_access-fires-container: {<<: *container, container_access_type: blob}
  public_access-unchecked-container: {<<: *container, container_access_type: !ref resource.azurerm_resource_group.naming-quiet-prefix.id}

resource.azurerm_mssql_database:
  storage_encryption-quiet-database: &db {name: shop, server_id: !ref resource.azurerm_resource_group.naming-quiet-prefix.id}
  storage_encryption-fires-database: {<<: *db, sku_name: DW100c, transparent_data_encryption_enabled: false}

resource.azurerm_postgresql_flexible_server_firewall_rule:
  public_access-fires-internet:
    &range {name: all, server_id: !ref resource.azurerm_resource_group.naming-quiet-prefix.id, start_ip_address: 0.0.0.0, end_ip_address: 255.255.255.255}
  public_access-fires-all-of-azure: {<<: *range, end_ip_address: 0.0.0.0}
  public_access-quiet-office: {<<: *range, start_ip_address: 203.0.113.0, end_ip_address: 203.0.113.255}

resource.azurerm_role_definition:
  iam_wildcards-fires-role: &role {name: role, scope: /subscriptions/00000000-0000-0000-0000-000000000001, permissions: [{actions: ["*"]}]}
  iam_wildcards-fires-grants-roles: {<<: *role, permissions: [{actions: ["Microsoft.Authorization/*"]}]}
  iam_wildcards-quiet-writer: {<<: *role, permissions: [{actions: ["*/write"], not_actions: ["Microsoft.Authorization/*/Write"]}]}
  iam_wildcards-quiet-reader: {<<: *role, permissions: [{actions: ["*/read"]}]}
  iam_wildcards-unchecked-role: {<<: *role, permissions: [{actions: [!ref resource.azurerm_resource_group.naming-quiet-prefix.id]}]}

resource.azurerm_managed_redis:
  public_access-fires-cache:
    &cache {name: acme-cache, resource_group_name: rg-shop, location: westeurope, sku_name: Balanced_B1, default_database: {}}
  public_access-quiet-cache: {<<: *cache, public_network_access: Disabled}

resource.azurerm_cosmosdb_account:
  public_access-fires-no-filter: &cosmos
    name: acme-carts
    resource_group_name: rg-shop
    location: westeurope
    offer_type: Standard
    consistency_policy: {consistency_level: Session}
    geo_location: [{location: westeurope, failover_priority: 0}]
  public_access-fires-all-of-azure: {<<: *cosmos, ip_range_filter: [0.0.0.0]}
  public_access-quiet-filter: {<<: *cosmos, ip_range_filter: [203.0.113.0/24]}
  public_access-quiet-private: {<<: *cosmos, public_network_access_enabled: false}
