mock_provider "github" {}

variables {
  name       = "main"
  repository = "shop"
}

run "reviewed_with_no_bypass" {
  command = plan

  assert {
    condition     = one(github_repository_ruleset.this.conditions[0].ref_name[0].include) == "~DEFAULT_BRANCH" && github_repository_ruleset.this.rules[0].pull_request[0].required_approving_review_count == 1 && github_repository_ruleset.this.rules[0].non_fast_forward && length(github_repository_ruleset.this.bypass_actors) == 0
    error_message = "The default branch must need a review from everyone, and keep its history."
  }
}

run "tags_stay_where_they_are" {
  command = plan

  variables {
    target  = "tag"
    include = ["v*"]
    bypass  = { team_ids = ["7"] }
  }

  assert {
    condition     = one(github_repository_ruleset.this.conditions[0].ref_name[0].include) == "refs/tags/v*" && github_repository_ruleset.this.rules[0].update && length(github_repository_ruleset.this.rules[0].pull_request) == 0 && github_repository_ruleset.this.bypass_actors[0].actor_id == 7
    error_message = "Only the named team may move a tag that matches."
  }
}

run "rejects_no_patterns_and_an_unknown_role" {
  command = plan

  variables {
    include = []
    bypass  = { roles = ["owner"] }
  }

  expect_failures = [var.include, var.bypass]
}

run "the_order_of_teams_replaces_nothing" {
  command = plan

  variables {
    bypass = { team_ids = ["9", "7"] }
  }

  assert {
    condition     = terraform_data.bypass.input[0].id == 7
    error_message = "The copy that triggers a replacement must not depend on the order of the teams."
  }
}
