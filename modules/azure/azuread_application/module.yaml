description: An Entra application of one tenant with its service principal, which signs in by federation and has no password.
category: identity
references:
  owner_names: {module: [azurerm_user_assigned_identity, azuread_application], output: principal_id, input: owner_ids}
  kubernetes_cluster_name: {module: azurerm_kubernetes_cluster, output: oidc_issuer_url, input: issuer}
imports:
  azuread_service_principal.this: manual
  azuread_application_federated_identity_credential.this: manual
