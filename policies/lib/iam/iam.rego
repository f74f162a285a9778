# METADATA
# title: Access policies
# description: AWS policy documents, and the members of Google Cloud's IAM resources.
package lib.iam

import data.lib.network
import data.lib.plan

# METADATA
# description: |
#   The statements of an AWS policy document that may allow something. A document that is unknown, or is not JSON, has
#   one statement in which everything is unknown.
allowing(document) := [statement |
	some statement in statements
	statement.Effect != "Deny"
] if {
	statements := listed(_parsed(document), "Statement")
} else := [{"Effect": "(unknown)", "Action": "(unknown)", "Resource": "(unknown)", "Principal": "(unknown)"}]

_parsed(document) := json.unmarshal(document) if {
	is_string(document)
	json.is_valid(document)
}

# METADATA
# description: A field that may be one value or a list of them, as a list.
listed(holder, key) := value if {
	value := holder[key]
	is_array(value)
} else := [value] if {
	value := holder[key]
} else := []

# METADATA
# description: The evidence, in lists, that an AWS policy document lets anyone in.
open_to_anyone(document) := [[statement.Effect, principal] |
	some statement in allowing(document)
	some principal in _principals(statement)
	principal in {"*", "(unknown)"}
	_caller_limits(statement) == []
]

_principals(statement) := ["*"] if {
	statement.NotPrincipal
} else := [principal | some kind, _ in statement.Principal; some principal in listed(statement.Principal, kind)] if {
	is_object(statement.Principal)
} else := listed(statement, "Principal")

# The values of each condition that keeps strangers out. A negated, `IfExists` or `ForAllValues` test lets them through,
# and so does a wildcard in place of the account.
_caller_limits(statement) := [values |
	is_object(statement.Condition)
	some operator, tests in statement.Condition
	regex.match(`^(ForAnyValue:)?((String|Arn)(Equals|Like)|StringEqualsIgnoreCase|IpAddress)$`, operator)
	is_object(tests)
	some key, _ in tests
	lower(key) in _caller_keys
	values := listed(tests, key)
	every value in values {
		not network.is_world(value)
		not regex.match(`^(o-\*|vpce?-\*|arn:([^:]*:){3}\*.*|arn:([^:]*:)*\*)$`, _account_part(value))
	}
]

# An ARN up to its account, or up to its bucket if it has none. A bucket's full name is unique across accounts.
_account_part(value) := split(value, ":")[5] if {
	is_string(value)
	regex.match(`^arn:[^:]*:s3:[^:]*:[^:]*:[a-z0-9.-]+$`, value)
} else := concat(":", array.slice(parts, 0, 5)) if {
	parts := split(sprintf("%v", [value]), ":")
	parts[4] != ""
} else := sprintf("%v", [value])

_caller_keys := {
	"aws:principalaccount", "aws:principalarn", "aws:principalorgid", "aws:principalorgpaths", "aws:userid",
	"aws:sourceaccount", "aws:sourcearn", "aws:sourceorgid", "aws:sourceorgpaths", "aws:sourceowner",
	"aws:sourceip", "aws:sourcevpc", "aws:sourcevpce",
	"kms:calleraccount", "s3:dataaccesspointaccount", "s3:dataaccesspointarn",
}

# METADATA
# description: The `roles` and `members` that a Google `_iam_member`, `_iam_binding` or `_iam_policy` sets, by argument.
google_grants(resource) := {"roles": {"policy_data": roles}, "members": {"policy_data": members}} if {
	some document in plan.values(resource, "policy_data")
	roles := _bound(document, "role")
	members := _bound(document, "members")
} else := {
	"roles": {"role": plan.values(resource, "role")},
	"members": {"member": plan.values(resource, "member"), "members": plan.values(resource, "members")},
}

_bound(document, key) := [value | some binding in bindings; some value in listed(binding, key)] if {
	bindings := listed(_parsed(document), "bindings")
} else := ["(unknown)"]

# METADATA
# description: Whether a Google Cloud member is, or could be, everyone.
may_be_everyone(member) if member in {"allUsers", "allAuthenticatedUsers", "(unknown)"}
