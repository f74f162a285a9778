subscriptions:
  - name: dev
    id: 00000000-0000-0000-0000-00000000000a
    tenant_id: 00000000-0000-0000-0000-000000000001
    plan_client_id: 00000000-0000-0000-0000-0000000000a1
    apply_client_id: 00000000-0000-0000-0000-0000000000a2

use:
  network:
    with: {hub_range: 10.10.0.0/16, spoke_range: 10.11.0.0/16}
  cluster:
    with: {engineers_role: Azure Kubernetes Service RBAC Admin}
  apps:
