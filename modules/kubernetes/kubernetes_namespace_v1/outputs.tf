output "name" {
  description = "Name of the namespace."
  value       = local.namespace

  # Pods that start earlier would escape the rules.
  depends_on = [kubernetes_network_policy_v1.this, kubernetes_resource_quota_v1.this, kubernetes_limit_range_v1.this]
}
