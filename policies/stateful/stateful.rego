# METADATA
# title: Stateful resources
# description: Nothing that holds data is deleted or replaced without a waiver.
package stateful

# METADATA
# description: Deletions and replacements that lose data.
# entrypoint: true
deny contains object.union(_cause(item), {"address": item.address, "msg": msg, "waived_msg": _loss(item)}) if {
	some item in input.resource_changes
	"delete" in item.change.actions
	item.mode == "managed"
	_holds_data(item)
	waiver := sprintf(
		"{policy: stateful, resource: '%s', reason: WHY, owner: WHO, expires: YYYY-MM-DD}",
		[replace(_waiver_name(item), "'", "''")],
	)
	msg := sprintf("%s %s: `%s`", [_loss(item), _advice, waiver])
}

default _advice := "If the data may go, add to `waivers`"

_advice := "If all of the environment's data may go, add to `waivers` in config.yaml" if {
	is_string(data.yiac.whole_environment)
}

default _names := {}

_names := data.yiac.waiver_names

# What a waiver calls it. Outside yiac, that is its address.
_waiver_name(item) := name if {
	name := data.yiac.whole_environment
	is_string(name)
} else := object.get(_names, item.address, item.address)

_holds_data(item) if {
	item.type in _types
} else if {
	item.type == "aws_ssm_parameter"
	item.change.before.type == "SecureString"
} else if {
	# Its module says so.
	data.yiac.stateful[item.address]
}

_cause(item) := {"attribute": item.change.replace_paths[0][0]} if {
	is_string(item.change.replace_paths[0][0])
} else := {}

_loss(item) := "Deleting it loses its data. To keep the data, restore the entry, or use `moved_from` or `forget`." if {
	not "create" in item.change.actions
} else := msg if {
	argument := _cause(item).attribute
	msg := sprintf("Changing `%s` replaces it, which loses its data. To keep the data, undo that change.", [argument])
} else := "Replacing it loses its data."
