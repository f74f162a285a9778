# See settings.yaml. A reference to a new resource's ID stands for any value that is unknown until apply.
resource.google_compute_network:
  allowed_regions-quiet-global: {name: main}

resource.google_service_account:
  naming-quiet-account: {account_id: sa-deploy}
  naming-fires-account: {account_id: deployer}

resource.google_compute_firewall:
  network_security-fires-range:
    &rule {name: rule, network: main, source_ranges: [0.0.0.0/0], allow: [{protocol: tcp, ports: ["80", 20-30]}]}
  network_security-fires-no-ports: {<<: *rule, name: rule2, allow: [{protocol: icmp}, {protocol: tcp}]}
  network_security-fires-all: {<<: *rule, name: rule3, source_ranges: ["::/0"], allow: [{protocol: all}]}
  network_security-quiet-web: {<<: *rule, name: rule4, allow: [{protocol: icmp}, {protocol: tcp, ports: ["80", "443"]}]}
  network_security-quiet-tunnel: {<<: *rule, name: rule5, source_ranges: [35.235.240.0/20]}
  network_security-quiet-disabled: {<<: *rule, name: rule6, disabled: true}
  network_security-quiet-tags: {name: rule7, network: main, source_tags: [web], allow: [{protocol: all}]}
  network_security-quiet-egress: {name: rule8, network: main, direction: EGRESS, allow: [{protocol: all}]}
  network_security-quiet-deny: {name: rule9, network: main, source_ranges: [0.0.0.0/0], deny: [{protocol: all}]}
  network_security-unchecked-source:
    {<<: *rule, name: rule10, source_ranges: [!ref resource.google_compute_network.allowed_regions-quiet-global.id]}

resource.google_compute_network_firewall_policy_rule:
  network_security-fires-policy-rule: &policy-rule
    firewall_policy: main
    priority: 100
    direction: INGRESS
    action: allow
    match: {src_ip_ranges: [0.0.0.0/0], layer4_configs: [{ip_protocol: tcp, ports: ["3306"]}]}
  network_security-quiet-policy-deny: {<<: *policy-rule, action: deny}

resource.google_compute_network_firewall_policy_with_rules:
  network_security-fires-policy:
    name: main
    rule: [{priority: 100, direction: INGRESS, action: allow, match: {src_ip_ranges: [0.0.0.0/0], layer4_config: [{ip_protocol: all}]}}]

resource.google_compute_instance_template:
  allowed_vm_skus-quiet-template: &template {machine_type: e2-small, disk: [{source: boot}]}
  allowed_vm_skus-fires-template: {<<: *template, machine_type: n2-highmem-128}
  allowed_vm_skus-unchecked-template: {<<: *template, machine_type: !ref resource.google_compute_network.allowed_regions-quiet-global.id}

resource.google_compute_instance:
  allowed_vm_skus-fires-machine:
    &vm {name: vm, zone: europe-west1-b, machine_type: a2-highgpu-1g, boot_disk: {source: boot}, network_interface: [{network: main}]}
  allowed_regions-quiet-zone: *vm
  allowed_regions-fires-longer-number: {<<: *vm, zone: europe-west10-a}

resource.google_container_cluster:
  allowed_vm_skus-quiet-autopilot: {name: gke, location: europe-west1, enable_autopilot: true}
  allowed_vm_skus-quiet-no-default-pool: {name: gke, location: europe-west1, initial_node_count: 1, remove_default_node_pool: true}
  required_tags-fires-cluster: &cluster {name: gke, location: europe-west1, enable_autopilot: true}
  required_tags-quiet-cluster: {<<: *cluster, resource_labels: {owner: shop}}

resource.google_monitoring_notification_channel:
  required_tags-quiet-configuration: {type: email, labels: {email_address: shop@example.com}}

resource.google_container_node_pool:
  allowed_vm_skus-fires-default-size: &pool {name: pool, cluster: gke, location: europe-west1}
  allowed_vm_skus-quiet-pool: {<<: *pool, node_config: {machine_type: e2-small}}

resource.google_compute_address:
  allowed_regions-quiet-provider: {name: address}
  allowed_regions-unchecked-region: {name: address, region: !ref resource.google_compute_network.allowed_regions-quiet-global.id}

resource.google_storage_bucket:
  allowed_regions-quiet-multi-region: {name: acme-a, location: EU}
  allowed_regions-fires-multi-region: {name: acme-b, location: US}
  required_tags-quiet-labels: {name: acme-c, location: EU, labels: {owner: shop}}
  required_tags-fires-no-labels: {name: acme-d, location: EU}
  storage_encryption-quiet-always-encrypted: {name: acme-e, location: EU}

resource.google_storage_bucket_iam_member:
  public_access-fires-bucket: &reader {bucket: acme-a, role: roles/storage.objectViewer, member: allUsers}
  public_access-quiet-group: {<<: *reader, member: "group:shop@example.com"}
  public_access-unchecked-member: {<<: *reader, member: !ref resource.google_compute_network.allowed_regions-quiet-global.id}

resource.google_storage_bucket_acl:
  public_access-fires-acl: {bucket: acme-a, role_entity: ["READER:allUsers"]}
  public_access-quiet-acl: {bucket: acme-a, predefined_acl: private}

resource.google_bigquery_dataset:
  public_access-quiet-dataset: {dataset_id: a, location: EU}
  public_access-fires-dataset: {dataset_id: b, location: EU, access: [{role: READER, special_group: allAuthenticatedUsers}]}

resource.google_sql_database_instance:
  public_access-quiet-database: &db {name: db, database_version: POSTGRES_16, settings: {tier: db-f1-micro}}
  required_tags-fires-database: {<<: *db, name: db2}
  required_tags-quiet-database: {<<: *db, name: db3, settings: {tier: db-f1-micro, user_labels: {owner: shop}}}
  required_tags-unchecked-database:
    <<: *db
    name: db4
    settings: {tier: db-f1-micro, user_labels: {owner: !ref resource.google_compute_network.allowed_regions-quiet-global.id}}
  public_access-fires-database:
    {<<: *db, name: db5, settings: {tier: db-f1-micro, ip_configuration: {authorized_networks: [{value: 0.0.0.0/0}]}}}
  public_access-unchecked-database:
    <<: *db
    name: db6
    settings:
      tier: db-f1-micro
      ip_configuration: {authorized_networks: [{value: !ref resource.google_compute_network.allowed_regions-quiet-global.id}]}

resource.google_project_iam_member:
  iam_wildcards-fires-basic-role: &grant {project: acme, role: roles/editor, member: "group:shop@example.com"}
  iam_wildcards-quiet-new-account:
    {<<: *grant, role: roles/logging.logWriter, member: !ref resource.google_service_account.naming-quiet-account.member}
  iam_wildcards-unchecked-role: {<<: *grant, role: !ref resource.google_compute_network.allowed_regions-quiet-global.id}

resource.google_cloud_run_v2_service_iam_binding:
  iam_wildcards-fires-everyone: {name: web, location: europe-west1, role: roles/run.invoker, members: [allUsers]}

resource.google_pubsub_topic_iam_policy:
  iam_wildcards-fires-document:
    topic: events
    policy_data: !json {bindings: [{role: roles/pubsub.publisher, members: [allAuthenticatedUsers]}]}

resource.google_project_iam_custom_role:
  iam_wildcards-fires-grants-roles: {role_id: granter, title: a, permissions: [resourcemanager.projects.setIamPolicy]}
  iam_wildcards-quiet-reads-roles: {role_id: reader, title: a, permissions: [resourcemanager.projects.getIamPolicy]}

resource.google_cloud_run_v2_service:
  public_access-quiet-service: &service {name: web, location: europe-west1, template: {containers: [{image: web}]}}
  public_access-fires-service: {<<: *service, invoker_iam_disabled: true}
  public_access-quiet-internal: {<<: *service, invoker_iam_disabled: true, ingress: INGRESS_TRAFFIC_INTERNAL_ONLY}

resource.google_cloud_run_service:
  public_access-quiet-older: &older {name: web, location: europe-west1}
  public_access-quiet-labelled: {<<: *older, metadata: {labels: {owner: shop}}}
  public_access-fires-older: {<<: *older, metadata: {annotations: {run.googleapis.com/invoker-iam-disabled: "true"}}}

resource.google_pubsub_topic:
  allowed_regions-quiet-topic: {name: events}
  allowed_regions-fires-topic: {name: events, message_storage_policy: {allowed_persistence_regions: [europe-west1, us-east1]}}
