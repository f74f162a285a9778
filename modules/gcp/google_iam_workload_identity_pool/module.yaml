description: A workload identity pool with its OIDC providers, each limited by a condition.
category: identity
imports:
  google_iam_workload_identity_pool_provider.this: ${main.id}/providers/${self.workload_identity_pool_provider_id}
