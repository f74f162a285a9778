# What the pipeline needs in one account: storage for state, and the identities that it plans and applies with.
azurerm_resource_group:
  bootstrap:
    name: {{name}}
    location: {{region}}

azurerm_storage_account:
  state:
    name: !var storage
    resource_group_name: bootstrap
    # Hosted runners come from anywhere. The account has no keys, so every request needs an Entra role.
    public_network_access_enabled: true
    network_rules: {default_action: Allow}

azurerm_storage_container:
  tfstate: {storage_account_name: state}

# GitHub writes a subject with or without IDs, by the repository's age and settings.
# Azure matches subjects exactly, so none can admit a merge queue, whose branch name changes.
azurerm_user_assigned_identity:
  plan:
    name: {{name}}-plan
    resource_group_name: bootstrap
    federated_credentials:
      pull-request: {subject: "{{by_name}}:pull_request"}
      pull-request-by-id: {subject: "{{by_id}}:pull_request"}
      branch: {subject: "{{by_name}}:ref:refs/heads/{{branch}}"}
      branch-by-id: {subject: "{{by_id}}:ref:refs/heads/{{branch}}"}
  # For the same reason, binding this identity to the platform's workflows takes a new credential for each release.
  # "Binding the apply identity" in the platform's docs/identity.md shows how to opt in.
  apply:
    name: {{name}}-apply
    resource_group_name: bootstrap
    federated_credentials:
      !sub "{{applier}}": {subject: !sub "{{by_name}}:environment:{{cloud}}-{{applier}}"}
      !sub "{{applier}}-by-id": {subject: !sub "{{by_id}}:environment:{{cloud}}-{{applier}}"}

azurerm_role_assignment:
  plan-reads: {identity_name: plan, subscription: true, role_definition_name: Reader}
  plan-reads-state: {identity_name: plan, scope_name: tfstate, role_definition_name: Storage Blob Data Reader}
  # A plan needs this to refresh a vault's secrets. Whoever can push a branch then reads them, so prefer one vault's `scope`.
  # plan-reads-secrets: {identity_name: plan, subscription: true, role_definition_name: Key Vault Secrets User}
  # Contributor cannot make role assignments or locks. Narrow this to what your stacks manage.
  apply-owns: {identity_name: apply, subscription: true, role_definition_name: Owner}
  apply-writes-state: {identity_name: apply, scope_name: tfstate, role_definition_name: Storage Blob Data Contributor}

# The provider calls these when it refreshes, and Reader has none of them. Each returns secrets,
# so remove those for services that you do not use.
resource.azurerm_role_definition:
  refresh:
    name: !sub "{{name}}-refresh-{{own_account}}"
    scope: !sub "/subscriptions/{{own_account}}"
    permissions:
      - actions:
          - Microsoft.App/containerApps/listSecrets/action
          - Microsoft.ContainerRegistry/registries/listCredentials/action
          - Microsoft.ContainerService/managedClusters/listClusterUserCredential/action
          - Microsoft.OperationalInsights/workspaces/sharedKeys/action
          - Microsoft.Storage/storageAccounts/listKeys/action
          - Microsoft.Web/sites/config/list/action
          # A plan needs these to refresh Service Bus and Event Hubs keys, which can send and receive.
          # - Microsoft.ServiceBus/namespaces/*/listKeys/action
          # - Microsoft.EventHub/namespaces/*/listKeys/action
          # A plan needs these to refresh a Cosmos DB account. Its keys can write, unless the account has them off.
          # - Microsoft.DocumentDB/databaseAccounts/listKeys/action
          # - Microsoft.DocumentDB/databaseAccounts/readonlykeys/action
          # - Microsoft.DocumentDB/databaseAccounts/listConnectionStrings/action

resource.azurerm_role_assignment:
  plan-refreshes:
    scope: !sub "/subscriptions/{{own_account}}"
    role_definition_id: !ref resource.azurerm_role_definition.refresh.role_definition_resource_id
    principal_id: !ref azurerm_user_assigned_identity.plan.principal_id
    principal_type: ServicePrincipal
