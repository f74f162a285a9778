mock_provider "github" {}

variables {
  name = "octocat"
}

run "an_ordinary_member" {
  command = plan

  assert {
    condition     = github_membership.this.role == "member" && !github_membership.this.downgrade_on_destroy
    error_message = "A person must be no owner by default, and must leave with the entry."
  }
}

run "rejects_an_email_and_an_unknown_role" {
  command = plan

  variables {
    name = "octocat@example.com"
    role = "owner"
  }

  expect_failures = [var.name, var.role]
}
