# METADATA
# title: IAM wildcards
# description: No policy or role grants everything or the power to grant it, and none grants anything to everyone.
package iam_wildcards

import data.lib.iam
import data.lib.plan
import data.lib.result
import data.lib.settings

# METADATA
# description: Grants of everything, or to everyone.
# entrypoint: true
deny := result.denials(_findings) | settings.mistakes_in_list("permissions_boundaries", "[developer-boundary]")

# METADATA
# description: Grants that the plan does not show.
# entrypoint: true
warn := result.warnings(_findings, "Confirm that it grants neither everything, nor anything to everyone.")

# Documents that say what an identity may do.
_permissions := {
	"aws_iam_group_policy": "policy",
	"aws_iam_policy": "policy",
	"aws_iam_role": "inline_policy.policy",
	"aws_iam_role_policy": "policy",
	"aws_iam_user_policy": "policy",
	"aws_ssoadmin_permission_set_inline_policy": "inline_policy",
}

# Documents that say who may use a role or resource. Bucket policies belong to public_access.
_trusts := {
	"aws_backup_vault_policy": "policy",
	"aws_cloudwatch_event_bus_policy": "policy",
	"aws_dynamodb_resource_policy": "policy",
	"aws_ecr_repository_policy": "policy",
	"aws_iam_role": "assume_role_policy",
	"aws_kms_key": "policy",
	"aws_kms_key_policy": "policy",
	"aws_secretsmanager_secret": "policy",
	"aws_secretsmanager_secret_policy": "policy",
	"aws_sns_topic": "policy",
	"aws_sns_topic_policy": "policy",
	"aws_sqs_queue": "policy",
	"aws_sqs_queue_policy": "policy",
}

_granting contains [resource, path, statement] if {
	some type, dotted in plan.rows_in_use(_permissions)
	path := split(dotted, ".")
	some resource in plan.writes(type)
	some document in plan.given(resource, path)
	some statement in iam.allowing(document)
}

_findings contains result.finding(resource, path, [statement.Effect, action, target], msg) if {
	some [resource, path, statement] in _granting
	some action in _wildcards(statement, "Action", "NotAction")
	some target in _wildcards(statement, "Resource", "NotResource")
	not _only_limits(resource)
	dotted := concat(".", path)
	msg := sprintf("`%s` allows %s on %s. List the actions and resources that are needed.", [dotted, action, target])
}

_findings contains result.finding(resource, [argument], evidence, msg) if {
	some type, argument in plan.rows_in_use(_trusts)
	some resource in plan.writes(type)
	some document in plan.given(resource, [argument])
	some evidence in iam.open_to_anyone(document)
	msg := sprintf("`%s` trusts any principal. Name them, or add a condition such as `aws:PrincipalOrgID`.", [argument])
}

_findings contains result.finding(resource, ["principal"], [principal], msg) if {
	some resource in plan.writes("aws_lambda_permission")
	some principal in plan.values(resource, "principal")
	principal in {"*", "(unknown)"}
	every limit in ["principal_org_id", "source_account", "source_arn"] {
		plan.values(resource, limit) == []
	}
	msg := "`principal` is `*`, which is everyone. Name the caller, or set `principal_org_id` or `source_arn`."
}

# On GKE, `system:authenticated` is anyone who has a Google account.
_findings contains result.finding(resource, ["subject", "name"], [name], msg) if {
	some type in plan.written_types(`^kubernetes_(cluster_)?role_binding(_v1)?$`)
	some resource in plan.writes(type)
	some name in plan.values_at(resource, ["subject", "name"])
	name in {"system:anonymous", "system:unauthenticated", "system:authenticated", "(unknown)"}
	msg := sprintf("`subject.name` is `%s`, which is everyone. Name the groups or users instead.", [name])
}

_findings contains result.finding(resource, ["permissions", name], [action], msg) if {
	some resource in plan.writes("azurerm_role_definition")
	some name in ["actions", "data_actions"]
	some action in plan.values_at(resource, ["permissions", name])
	action in {"*", "*/*", "(unknown)"}
	msg := sprintf("`permissions.%s` has `%s`, which allows everything. List the actions that are needed.", [name, action])
}

_findings contains result.finding(resource, [argument], [member], msg) if {
	some [resource, grants] in _google_grants
	some argument, members in grants.members
	some member in members
	iam.may_be_everyone(member)
	msg := sprintf("`%s` has `%s`, which is everyone. Name the groups or service accounts instead.", [argument, member])
}

_findings contains result.finding(resource, [argument], [role], msg) if {
	some [resource, grants] in _google_grants
	some argument, roles in grants.roles
	some role in roles
	role in {
		"roles/owner", "roles/editor", "roles/viewer", "roles/admin", "roles/writer", "roles/reader",
		"(unknown)",
	}
	msg := sprintf("`%s` is a basic role, which covers every service. Grant a predefined or custom role instead.", [role])
}

_wildcards(statement, key, inverse) := [sprintf("all but a `%s`", [inverse])] if {
	statement[inverse]
} else := [shown |
	some value in iam.listed(statement, key)
	shown := {"*": "`*`", "*:*": "`*:*`", "(unknown)": "(unknown)"}[value]
]

_google_grants := [[resource, iam.google_grants(resource)] |
	some type in plan.written_types(`^google_.*_iam_(member|binding|policy)$`)
	some resource in plan.writes(type)
]
