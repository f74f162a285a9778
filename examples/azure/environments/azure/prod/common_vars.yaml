subscriptions:
  - name: prod
    id: 00000000-0000-0000-0000-00000000000b
    tenant_id: 00000000-0000-0000-0000-000000000001
    plan_client_id: 00000000-0000-0000-0000-0000000000b1
    apply_client_id: 00000000-0000-0000-0000-0000000000b2

after: [azure/dev]

use:
  network:
    with: {hub_range: 10.20.0.0/16, spoke_range: 10.21.0.0/16}
  cluster:
    with: {tier: Standard, vm_size: Standard_D4ds_v5, min_nodes: 3, max_nodes: 9, zones: [1, 2, 3]}
  apps:
    with: {replicas: 3}
