# Whoever may change who can do what is an administrator, since they can grant themselves the rest.
package iam_wildcards

import data.lib.iam
import data.lib.plan
import data.lib.result

# Each action gives its holder any access, when it is allowed on everything of its kind.
_escalations := {
	"iam:addusertogroup": "group",
	"iam:attachgrouppolicy": "group",
	"iam:attachrolepolicy": "role",
	"iam:attachuserpolicy": "user",
	"iam:createaccesskey": "user",
	"iam:createloginprofile": "user",
	"iam:createpolicyversion": "policy",
	"iam:putgrouppolicy": "group",
	"iam:putrolepolicy": "role",
	"iam:putuserpolicy": "user",
	"iam:setdefaultpolicyversion": "policy",
	"iam:updateassumerolepolicy": "role",
	"iam:updateloginprofile": "user",
	"sso:attachmanagedpolicytopermissionset": "permissionSet",
	"sso:createaccountassignment": "permissionSet",
	"sso:putinlinepolicytopermissionset": "permissionSet",
}

# `*`, or an ARN that ends in `*` before it narrows the resources of the kind `%s`.
_all_of_a_kind := `^(arn:([^:]*:|[^:]*:(iam|sso|\*):([^:]*:){0,2}|([^:]*:){4}%s/?)?)?\*$`

_azure_escalations := [
	"microsoft.authorization/roleassignments/write",
	"microsoft.authorization/roledefinitions/write",
]

_findings contains result.finding(resource, path, [statement.Effect], msg) if {
	some [resource, path, statement] in _granting
	not _is_confined(statement)
	some action in iam.listed(statement, "Action")
	is_string(action)

	# Most actions are of other services, and are spared a pattern of their own.
	regex.match(`^([*?]|i[a*?]|s[s*?])`, lower(action))
	kinds := {kind | some escalation, kind in _escalations; _covers(action, escalation)}
	some kind in kinds
	some target in _every(statement, kind)

	# This has a finding of its own.
	not _allows_everything(statement)
	not _only_limits(resource)
	msg := sprintf(
		"`%s` allows `%s` on %s, which makes an administrator. Name the resources, or require `iam:PermissionsBoundary`.",
		[concat(".", path), action, target],
	)
}

_findings contains result.finding(resource, ["permissions", "actions"], [], msg) if {
	some resource in plan.writes("azurerm_role_definition")
	some block in plan.blocks(resource, "permissions")
	some action in plan.values(block, "actions")
	not action in {"*", "*/*"}
	some escalation in _azure_escalations
	_covers(action, escalation)
	[it | some it in plan.values(block, "not_actions"); _covers(it, escalation)] == []
	msg := sprintf("`permissions.actions` has `%s`, which can grant any role. List the actions that are needed.", [action])
}

_findings contains result.finding(resource, ["permissions"], [permission], msg) if {
	some type in ["google_organization_iam_custom_role", "google_project_iam_custom_role"]
	some resource in plan.writes(type)
	some permission in plan.values(resource, "permissions")
	regex.match(`^(resourcemanager\.(projects|folders|organizations)\.setIamPolicy|\(unknown\))$`, permission)
	msg := sprintf("`permissions` has `%s`, which can grant any role. Remove it.", [permission])
}

_allows_everything(statement) if {
	_wildcards(statement, "Action", "NotAction") != []
	_wildcards(statement, "Resource", "NotResource") != []
}

# Whether a pattern, with `*` and `?`, matches a text in lower case.
_covers(pattern, text) if {
	escaped := regex.replace(lower(pattern), `[.+^$|(){}\[\]\\]`, `\$0`)
	regex.match(concat("", ["^", replace(replace(escaped, "*", ".*"), "?", "."), "$"]), text)
}

# How a statement names every resource of a kind, if it does.
_every(statement, kind) := ["all but a `NotResource`"] if {
	statement.NotResource
} else := [sprintf("`%s`", [target]) |
	some target in iam.listed(statement, "Resource")
	is_string(target)
	regex.match(sprintf(_all_of_a_kind, [kind]), target)
]

# A condition that caps what may be granted, or limits it to some policies or tagged resources.
_is_confined(statement) if {
	is_object(statement.Condition)
	some operator, tests in statement.Condition
	regex.match(`^(ForAnyValue:)?(String|Arn)(Equals|Like)$`, operator)
	is_object(tests)
	some key, _ in tests
	regex.match(`^(iam:permissionsboundary|iam:policyarn|(iam|aws):resourcetag/.+)$`, lower(key))
	not "*" in iam.listed(tests, key)
}
