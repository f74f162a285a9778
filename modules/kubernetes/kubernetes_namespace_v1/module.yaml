description: A Kubernetes namespace that refuses privileged pods and traffic from outside, with its quota and who may work in it.
category: containers
stateful: true
imports:
  kubernetes_network_policy_v1.this: ${main.id}/ingress
  kubernetes_resource_quota_v1.this: ${main.id}/quota
  kubernetes_limit_range_v1.this: ${main.id}/defaults
  # A binding's name is inside a block.
  kubernetes_role_binding_v1.this: manual
