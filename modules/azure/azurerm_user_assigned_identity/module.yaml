description: A managed identity, with the outside workloads that may sign in as it.
category: identity
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  kubernetes_cluster_name: {module: azurerm_kubernetes_cluster, output: oidc_issuer_url, input: issuer}
imports:
  azurerm_federated_identity_credential.this: ${main.id}/federatedIdentityCredentials/${self.name}
