# This environment has a subscription of its own, so that whoever approves an apply in another cannot reach it.
subscriptions:
  {{env}}:
    id: 00000000-0000-0000-0000-00000000000{{place}}
    tenant_id: {{tenant}}
    # `yiac output {{cloud}}/{{env}}/bootstrap` shows these two, once that stack has applied.
    plan_client_id: 00000000-0000-0000-0000-000000000000
    apply_client_id: 00000000-0000-0000-0000-000000000000
default_subscription: {{env}}
backend:
  storage_account_name: &storage <{{env}}-storage>
