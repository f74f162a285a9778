mock_provider "azuread" {
  mock_data "azuread_user" {
    defaults = { object_id = "22222222-2222-2222-2222-222222222222" }
  }
}

variables {
  name  = "admins"
  users = ["dba@example.com"]
}

run "joins_both_kinds_of_member" {
  command = plan

  variables {
    member_ids = ["11111111-1111-1111-1111-111111111111"]
  }

  assert {
    condition     = length(azuread_group.this.members) == 2 && azuread_group.this.security_enabled && azuread_group.this.prevent_duplicate_names
    error_message = "The security group must hold users and other members, under a name of its own."
  }
}

run "rejects_a_rule_beside_members" {
  command = plan

  variables {
    membership_rule = "user.department -eq \"Sales\""
  }

  expect_failures = [var.membership_rule]
}
