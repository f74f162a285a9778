locals {
  is_branch = var.target == "branch"
  prefix    = local.is_branch ? "refs/heads/" : "refs/tags/"
  include   = var.include == null ? [local.is_branch ? "~DEFAULT_BRANCH" : "~ALL"] : var.include

  role_ids = { maintain = 2, write = 4, admin = 5 }
  bypass_actors = concat(
    [for role in var.bypass.roles : { type = "RepositoryRole", id = local.role_ids[role], mode = var.bypass.mode }],
    [for id in sort(var.bypass.team_ids) : { type = "Team", id = tonumber(id), mode = var.bypass.mode }],
    [for id in var.bypass.app_ids : { type = "Integration", id = id, mode = var.bypass.mode }],
  )
}

# GitHub hides the bypass list from an identity that only reads, so every plan would add it again. The ruleset ignores
# GitHub's answer, and follows this copy.
resource "terraform_data" "bypass" {
  input = local.bypass_actors
}

resource "github_repository_ruleset" "this" {
  name        = var.name
  repository  = var.repository
  target      = var.target
  enforcement = var.enforcement

  conditions {
    ref_name {
      include = [for it in local.include : can(regex("^(~|refs/)", it)) ? it : "${local.prefix}${it}"]
      exclude = [for it in var.exclude : can(regex("^(~|refs/)", it)) ? it : "${local.prefix}${it}"]
    }
  }

  dynamic "bypass_actors" {
    for_each = local.bypass_actors

    content {
      actor_type  = bypass_actors.value.type
      actor_id    = bypass_actors.value.id
      bypass_mode = bypass_actors.value.mode
    }
  }

  rules {
    creation                = var.restrict_creation
    update                  = coalesce(var.restrict_updates, !local.is_branch)
    deletion                = !var.allows_deletions
    non_fast_forward        = !var.allows_force_pushes
    required_linear_history = var.required_linear_history
    required_signatures     = var.require_signed_commits

    dynamic "pull_request" {
      for_each = local.is_branch && var.pull_request.required ? [var.pull_request] : []

      content {
        required_approving_review_count   = pull_request.value.approvals
        dismiss_stale_reviews_on_push     = pull_request.value.dismiss_stale_reviews
        require_code_owner_review         = pull_request.value.require_code_owner_review
        require_last_push_approval        = pull_request.value.require_last_push_approval
        required_review_thread_resolution = pull_request.value.require_conversation_resolution
      }
    }

    dynamic "required_status_checks" {
      for_each = length(var.required_status_checks) > 0 ? [true] : []

      content {
        strict_required_status_checks_policy = var.strict

        dynamic "required_check" {
          for_each = var.required_status_checks

          content {
            context = required_check.value
          }
        }
      }
    }
  }

  lifecycle {
    ignore_changes       = [bypass_actors]
    replace_triggered_by = [terraform_data.bypass]
  }
}
