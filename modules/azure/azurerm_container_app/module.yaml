description: A container app that scales by itself, and takes no traffic from outside its environment unless asked to.
category: apps
references:
  resource_group_name: {module: azurerm_resource_group, output: group, input: resource_group}
  identity_names: {module: azurerm_user_assigned_identity, output: id, input: identity_ids}
  container_app_environment_name: {module: azurerm_container_app_environment, output: id, input: container_app_environment_id}
  registry.container_registry_name: {module: azurerm_container_registry, output: login_server, input: server}
  registry.identity_name: {module: azurerm_user_assigned_identity, output: id, input: identity}
  secret.identity_name: {module: azurerm_user_assigned_identity, output: id, input: identity}
  secret.key_vault_secret_name: {module: azurerm_key_vault_secret, output: versionless_id, input: key_vault_secret_id}
  custom_scale_rule.identity_name: {module: azurerm_user_assigned_identity, output: id, input: identity_id}
