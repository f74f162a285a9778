data "azuread_user" "member" {
  for_each = toset(coalesce(var.users, []))

  user_principal_name = each.key
}

locals {
  members = concat([for user in data.azuread_user.member : user.object_id], coalesce(var.member_ids, []))
}

resource "azuread_group" "this" {
  display_name       = var.name
  description        = var.description
  security_enabled   = true
  assignable_to_role = var.assignable_to_role

  # Entra allows two groups of one name, and a role assignment by `group_name` could then find neither.
  prevent_duplicate_names = true

  owners  = var.owner_ids
  members = var.users == null && var.member_ids == null ? null : local.members
  types   = var.membership_rule == null ? [] : ["DynamicMembership"]

  dynamic "dynamic_membership" {
    for_each = var.membership_rule[*]

    content {
      enabled = true
      rule    = dynamic_membership.value
    }
  }
}
