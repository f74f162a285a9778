# A permissions boundary is an `aws_iam_policy` that only caps what other policies grant.
package iam_wildcards

import data.lib.iam
import data.lib.plan
import data.lib.settings

_only_limits(policy) if {
	policy.type == "aws_iam_policy"
	_is_boundary(policy)
	not _may_be_attached(policy)
}

_is_boundary(policy) if {
	policy.known.name in settings.list("permissions_boundaries")
} else if {
	some value in _boundaries
	_names(value, policy)
} else if {
	module := concat("", [object.get(policy.item, "module_address", ""), "."])
	some use in _uses(policy, trim_prefix(policy.address, module))
	use.is_certain
	contains(use.argument, "permissions_boundary")
}

_may_be_attached(policy) if {
	some value in _attached
	_names(value, policy)
} else if {
	some use in _uses(policy, concat(".", [policy.type, policy.item.name]))
	not contains(use.argument, "boundary")
	_may_attach(use)
}

# The embedded engine fails on a rule whose head is undefined, so the body reads the value.
_boundaries contains value if {
	some item in input.resource_changes
	item.type in {"aws_iam_role", "aws_iam_user"}
	value := item.change.after.permissions_boundary
}

_attached contains value if {
	some item in input.resource_changes
	_attaches(item.type)
	some argument in ["policy_arn", "policy_arns", "managed_policy_arns", "customer_managed_policy_reference"]
	some value in iam.listed(item.change.after, argument)
}

_attaches(type) if regex.match(`^aws_(iam_role|(iam|ssoadmin)_.*policy_attachments?(_exclusive)?)$`, type)

_may_attach(use) if {
	_attaches(use.type)
	regex.match(`^for_each$|_arns?$|_reference$`, use.argument)
} else if {
	use.type == "module"
	use.is_certain
} else if {
	use.type == "module"
	contains(use.argument, "polic")
}

# Whether a known value stands for the policy. A new policy's ARN is unknown, but can be spelt out.
_names(value, policy) if {
	value == policy.known.arn
} else if {
	is_object(value)
	value.name == policy.known.name
} else if {
	is_string(value)
	is_string(policy.known.name)
	not contains(value, ":aws:policy/")
	endswith(value, concat("", ["/", policy.known.name]))
}

# The arguments that may refer to the policy: by `name` in its module, and by that module's outputs in its caller.
_uses(policy, name) := array.concat(_referring(calls, {name}), _referring(caller, outputs)) if {
	calls := plan.calls_to(policy.item)
	count(calls) > 0
	own := plan.module_at(calls)
	caller := array.slice(calls, 0, count(calls) - 1)
	outputs := {concat(".", ["module", calls[count(calls) - 1], output]) |
		some output, declaration in object.get(own, "outputs", {})
		name in object.get(declaration, ["expression", "references"], [])
	}
} else := _referring([], {name})

# A plan does not show what a local value holds, so an argument that uses one may refer to anything.
_referring(calls, names) := [{"type": use.type, "argument": use.argument, "is_certain": target in names} |
	some target in (names | {"local"})
	some use in _uses_of(calls, target)
]

_uses_of(calls, target) := object.get(_root_uses, target, []) if {
	calls == []
} else := [use | some use in _all_uses(plan.module_at(calls)); use.target == target]

# The root module may have thousands of entries, so it is searched once for all policies.
_root_uses[target] contains use if {
	some use in _all_uses(plan.module_at([]))
	target := use.target
}

_all_uses(module) := [{"type": type, "argument": argument, "target": regex.replace(reference, `^local\..*`, "local")} |
	some declaration in array.concat(
		object.get(module, "resources", []),
		[call | some call in object.get(module, "module_calls", {})],
	)
	type := object.get(declaration, "type", "module")
	loop := {"for_each": object.get(declaration, "for_each_expression", {})}
	some argument, expression in object.union(object.get(declaration, "expressions", {}), loop)
	some reference in _references(expression)
]

# The references in an argument, or in any argument of a nested block.
_references(expression) := {reference |
	walk(expression, [steps, reference])
	"references" in steps
	is_string(reference)
}
