description: An Entra security group with its members, whose name no other group has.
category: identity
stateful: true
references:
  member_names: {module: [azurerm_user_assigned_identity, azuread_application, azuread_group], output: principal_id, input: member_ids}
  owner_names: {module: [azurerm_user_assigned_identity, azuread_application], output: principal_id, input: owner_ids}
