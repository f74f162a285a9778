# METADATA
# title: Reading a plan
# description: |
#   A block is `{"known": ..., "unknown": ...}`: the same part of a change's `after` and `after_unknown`. A resource
#   is a block that also has `address`, `type` and the plan's own `item`. A path is a list of argument names.
#
#   The packages under lib export only functions. The embedded engine evaluates a whole package to read one of its
#   rules through an import, and the indexes here should be built only when they are needed. It also refuses to
#   nest evaluation more than 64 deep, and a policy that calls `given` has room for only a few more levels of calls.
package lib.plan

# METADATA
# description: The types that the plan creates, updates or replaces, among those that match a regular expression.
written_types(pattern) := [type |
	some type, _ in _written
	regex.match(pattern, type)
]

# METADATA
# description: The resources of one type that the plan creates, updates or replaces.
writes(type) := [resource |
	some position in _written[type]
	item := input.resource_changes[position]
	resource := {
		"address": item.address,
		"type": type,
		"item": item,
		"known": item.change.after,
		"unknown": object.get(item.change, "after_unknown", {}),
	}
]

# METADATA
# description: The resources of one type that the plan deletes and does not replace. `known` is what they were.
deletes(type) := [{"address": item.address, "known": item.change.before} |
	some item in input.resource_changes
	item.type == type
	item.change.actions == ["delete"]
	item.mode == "managed"
]

# METADATA
# description: The entries of a table, keyed by type, whose type the plan writes.
rows_in_use(table) := object.filter(table, _written)

_writing := {
	["create"], ["update"],
	["delete", "create"], ["create", "delete"],
	["forget", "create"], ["create", "forget"],
}

_written[type] contains position if {
	some position, item in input.resource_changes
	item.change.actions in _writing
	item.mode == "managed"
	type := item.type
}

# METADATA
# description: Whether a value is unknown until apply. The embedded engine refuses a function with no body.
is_unknown(value) if value == "(unknown)" # regal ignore:equals-pattern-matching

# METADATA
# description: |
#   An argument as a list: empty if it is null, empty or absent, and with "(unknown)" for each unknown part.
values(block, name) := ["(unknown)"] if {
	block.unknown[name] == true
} else := [value | some position, _ in list; value := _element(block, name, position)] if {
	list := block.known[name]
	is_array(list)
} else := [value] if {
	value := block.known[name]
	not value in {null, ""}
} else := ["(unknown)"] if {
	block.unknown == true
} else := []

_element(block, name, position) := "(unknown)" if {
	block.unknown[name][position] == true
} else := value if {
	value := block.known[name][position]
	value != null
}

# METADATA
# description: An argument of one value, in lower case and as text, or the fallback if it has none.
word(block, name, fallback) := lower(sprintf("%v", [found[0]])) if {
	found := values(block, name)
	found != []
} else := fallback

# METADATA
# description: The nested blocks of a name. Unknown blocks count as one, whose every argument is unknown.
blocks(block, name) := [{"known": null, "unknown": true}] if {
	block.unknown[name] == true
} else := [{"known": known, "unknown": _marks(block, name, position)} | some position, known in list] if {
	list := block.known[name]
	is_array(list)
} else := [block] if {
	block.unknown == true
} else := []

_marks(block, name, position) := marks if {
	marks := block.unknown[name][position]
} else := {}

# METADATA
# description: The blocks that hold the last argument of a path of up to five names.
holders(block, path) := [block] if {
	count(path) == 1
} else := blocks(block, path[0]) if {
	count(path) == 2
} else := _descend(_descend(_descend(blocks(block, path[0]), path, 1), path, 2), path, 3)

_descend(parents, path, depth) := parents if {
	depth >= count(path) - 1
} else := [child | some parent in parents; some child in blocks(parent, path[depth])]

# METADATA
# description: The values at a path, in every block along it.
values_at(block, path) := [value |
	some holder in holders(block, path)
	some value in values(holder, path[count(path) - 1])
]

# METADATA
# description: Like `values_at`, for an argument that the provider fills in when it is left out, which counts as absent.
given(resource, path) := [] if {
	is_echo(resource, path[0])
} else := [value | some value in found; value != "(unknown)"] if {
	found := values_at(resource, path)
	"(unknown)" in found
	is_left_out(resource, path)
} else := values_at(resource, path)

# METADATA
# description: |
#   Whether an update only repeats what the provider read back from other resources, such as a group's separate rules.
#   That is their old state, even in the plan that fixes them. Other arguments left out are the resource's own.
is_echo(resource, name) if {
	name in {"access", "access_control_policy", "grant", "ingress", "inline_policy", "policy", "security_rule"}
	resource.item.change.actions == ["update"]
	resource.item.change.before[name] == resource.known[name]
	declaration := _declaration(resource.item)
	not declaration.expressions[name]
}

# METADATA
# description: |
#   Whether the configuration shows that nothing unknown flows into an argument. If the plan still has it as unknown, it
#   was left to the provider.
is_left_out(resource, path) if {
	expressions := object.get(_declaration(resource.item), "expressions", {})
	_is_left_out_of(expressions, resource, path)
}

_is_left_out_of(expressions, resource, path) if {
	not expressions[path[0]]
	resource.unknown[path[0]] == true
} else if {
	top := expressions[path[0]]
	every expression in _expressions_at(top, array.slice(path, 1, count(path))) {
		_is_settled(expression, resource.item)
	}
	not _is_in_dynamic_block(top, resource, path)
}

# A block that is in the plan but not in the configuration is a `dynamic` one, whose expressions are not shown.
_is_in_dynamic_block(top, resource, path) if {
	count(path) > 2
	_expressions_at(top, array.slice(path, 1, count(path) - 1)) == []
	some holder in holders(resource, path)
	holder.unknown[path[count(path) - 1]] == true
}

_expressions_at(top, names) := [expression |
	walk(top, [steps, expression])
	is_object(expression)
	names == [step | some step in steps; is_string(step)]
]

_is_settled(expression, item) if {
	_is_literal(expression)
} else if {
	count(expression.references) > 0
	arguments := object.get(_call(item), "expressions", {})
	every reference in expression.references {
		startswith(reference, "var.")
		_is_literal(object.get(arguments, regex.split(`[.\[]`, reference)[1], {"constant_value": null}))
	}
}

_is_literal(expression) if object.keys(expression) == {"constant_value"}

# METADATA
# description: An argument, written as plain text, of the provider that manages a resource.
provider_argument(resource, name) := expression.constant_value if {
	key := _declaration(resource.item).provider_config_key
	expression := input.configuration.provider_config[key].expressions[name]
	_is_literal(expression)
	is_string(expression.constant_value)
}

# METADATA
# description: An address without its instance keys.
without_keys(address) := regex.replace(address, `\[("(\\.|[^"\\])*"|[0-9]+)\]`, "") if {
	contains(address, "[")
} else := address

_declaration(item) := found[0] if {
	item.module_address
	found := [it | some it in _call(item).module.resources; it.address == concat(".", [item.type, item.name])]
} else := _root_declarations[without_keys(item.address)]

_root_declarations[address] := it if {
	some it in input.configuration.root_module.resources
	address := it.address
}

_call(item) := call if {
	item.module_address
	call := object.get(input.configuration.root_module, _call_path(calls_to(item)), {})
	call.module
}

# METADATA
# description: The names of the module calls that lead to a resource, so `a` and `b` for `module.a.module.b`.
calls_to(item) := split(trim_prefix(without_keys(item.module_address), "module."), ".module.") if {
	item.module_address
} else := []

# METADATA
# description: The configuration of the module that these calls lead to. It is empty if the plan does not have it.
module_at(calls) := object.get(input, ["configuration", "root_module"], {}) if {
	calls == []
} else := object.get(object.get(input, ["configuration", "root_module"], {}), path, {}) if {
	path := array.concat(_call_path(calls), ["module"])
}

# `module.a.module.b` is declared at `module_calls.a.module.module_calls.b`.
_call_path(calls) := split(concat("", ["module_calls.", concat(".module.module_calls.", calls)]), ".")
