# METADATA
# title: Required tags
# description: |
#   Every resource that is created, updated or replaced, and that can carry tags or labels, has a value for each key in
#   the `policy.required_tags` setting.
package required_tags

import data.lib.plan
import data.lib.result
import data.lib.settings

# METADATA
# description: Resources that are known to lack a required tag, and a setting of the wrong shape.
# entrypoint: true
deny contains {"address": resource.address, "attribute": resource.attribute, "msg": msg} if {
	some resource in _resources
	keys := _keys_that_are("missing", resource)
	msg := sprintf("Missing or empty required %s: %s. %s", [resource.field, keys, _remedy(resource)])
}

deny contains mistake if some mistake in settings.mistakes_in_list("required_tags", "[owner, cost_centre]")

# METADATA
# description: Resources with a required tag that the plan does not show.
# entrypoint: true
warn contains {"address": resource.address, "attribute": resource.attribute, "msg": msg} if {
	some resource in _resources
	keys := _keys_that_are("unchecked", resource)
	msg := sprintf(
		"Required %s were not checked: %s. The plan does not show them, as `%s` is not known until apply.",
		[resource.field, keys, resource.field],
	)
}

_required := settings.list("required_tags")

# The resources that may lack a tag. `own` is what the configuration sets, and `merged` adds the provider's defaults.
_resources := [resource |
	count(_required) > 0
	some type in plan.written_types(".")
	names := _fields(type)
	some planned in plan.writes(type)
	written := _flattened(planned)
	not _is_complete(written.known, names[0])

	fields := [name | some name in names; _can_hold_map(written, name)]
	field := fields[0]
	attributes := {"own": _attribute(written, field), "merged": _attribute(written, _merged_fields[field])}
	resource := {
		"address": written.address,
		"type": type,
		"field": field,
		"attribute": split(field, ".")[0],
		"statuses": {key: _status(attributes, key) | some key in _required},
	}
]

_merged_fields := {
	"tags": "tags_all",
	"labels": "terraform_labels",
	"resource_labels": "terraform_labels",
	"settings.user_labels": "settings.user_labels",
}

# Types that keep their labels elsewhere, or whose `labels` are configuration.
_unusual_fields := {
	"google_cloud_identity_group": [],
	"google_container_cluster": ["resource_labels"],
	"google_monitoring_notification_channel": [],
	"google_sql_database_instance": ["settings.user_labels"],
}

# On Google Cloud, `tags` are network or resource manager tags. GitHub and Entra ID have only lists of words, which a
# plan cannot tell from maps while they are null.
_fields(type) := names if {
	names := _unusual_fields[type]
} else := ["labels"] if {
	startswith(type, "google_")
} else := ["tags", "labels"] if {
	not regex.match(`^(github|azuread)_`, type)
}

# Cloud SQL's labels are inside a block, and are unknown when they are left out.
_flattened(written) := object.union(written, {"known": {name: labels}, "unknown": {name: marks}}) if {
	written.type == "google_sql_database_instance"
	name := "settings.user_labels"
	labels := array.concat(plan.given(written, split(name, ".")), [null])[0]
	marks := _map(object.get(written.unknown, ["settings", 0, "user_labels"], null))
} else := written

# The usual case, which spares the rest of the work.
_is_complete(known, name) if {
	tags := known[name]
	every key in _required {
		is_string(tags[key])
		trim_space(tags[key]) != ""
	}
}

# Outside AWS and Azure, a null `tags` is as likely to be a list.
_can_hold_map(written, name) if {
	is_object(written.known[name])
} else if {
	written.known[name] == null
	name != "tags"
} else if {
	written.known[name] == null
	regex.match(`^(aws|azurerm|azapi)_`, written.type)
} else if {
	_is_unknown(written, name)
}

_is_unknown(written, name) if {
	written.unknown[name] == true
} else if {
	plan.is_unknown(written.known[name])
}

_attribute(written, name) := {
	"hidden": count([name | _is_unknown(written, name)]) > 0,
	"values": _map(object.get(written, ["known", name], null)),
	"unknown": _map(object.get(written, ["unknown", name], null)),
}

_map(value) := value if {
	is_object(value)
} else := {}

# Undefined when no key has the status.
_keys_that_are(status, resource) := result.quoted(keys) if {
	keys := [key | some key, found in resource.statuses; found == status]
	count(keys) > 0
}

# A resource's own value wins over the provider's default, even when it is empty.
_status(resource, key) := status if {
	status := _status_in(resource.own, key)
} else := status if {
	status := _status_in(resource.merged, key)
} else := "unchecked" if {
	resource.own.hidden
} else := "unchecked" if {
	_may_hide_defaults(resource)
} else := "missing"

# Undefined when the attribute does not mention the key.
_status_in(attribute, key) := "unchecked" if {
	attribute.unknown[key] == true
} else := "present" if {
	_is_filled(attribute.values[key])
} else := "missing" if {
	key in object.keys(attribute.values)
}

_is_filled(value) if {
	is_string(value)
	trim_space(value) != ""
}

# The AWS provider leaves `tags_all` unknown when there are no tags at all, which hides nothing. It also does so when
# one of the resource's own tags is unknown or empty, and that hides the defaults, if there are any.
_may_hide_defaults(resource) if {
	_defaults_are_possible
	resource.merged.hidden
	count(resource.own.values) + count(resource.own.unknown) > 0
}

_defaults_are_possible if not input.configuration

_defaults_are_possible if {
	some provider in input.configuration.provider_config
	some argument in ["default_tags", "default_labels"]
	provider.expressions[argument]
}

_remedy(resource) := sprintf("Set each in `common_tags`, or in the entry's `%s`.", [resource.field]) if {
	_takes_common_tags(resource)
} else := sprintf("Set each in the entry's `%s`, which `common_tags` do not reach.", [resource.field])

_takes_common_tags(resource) if {
	startswith(resource.address, "module.")
} else if {
	resource.field == "tags"
} else if {
	resource.field == "labels"
	startswith(resource.type, "google_")
}
