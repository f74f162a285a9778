# METADATA
# title: Allowed regions
# description: Resources, their zones and their replicas are in a region in the `policy.allowed_regions` setting.
package allowed_regions

import data.lib.plan
import data.lib.result
import data.lib.settings

# METADATA
# description: Places that are not allowed, and a setting of the wrong shape.
# entrypoint: true
deny := result.denials(_findings) | settings.mistakes_in_list("allowed_regions", "[eu-west-1, westeurope]")

# METADATA
# description: Places that the plan does not show.
# entrypoint: true
warn := result.warnings(_findings, "Confirm that the region is in `policy.allowed_regions`.")

# The arguments that say where a resource is, by provider.
_arguments := {
	"aws": {"region", "availability_zone", "availability_zones", "availability_zone_name"},
	"azurerm": {"location"},
	"google": {"region", "zone", "location", "location_id", "node_locations", "replica_zones"},
}

# Further places, which the resource's own region does not decide.
_elsewhere := {
	"aws_dynamodb_global_table": "replica.region_name",
	"aws_dynamodb_table": "replica.region_name",
	"aws_ecr_replication_configuration": "replication_configuration.rule.destination.region",
	"aws_secretsmanager_secret": "replica.region",
	"azurerm_api_management": "additional_location.location",
	"azurerm_app_configuration": "replica.location",
	"azurerm_container_registry": "georeplications.location",
	"azurerm_cosmosdb_account": "geo_location.location",
	"google_bigtable_instance": "cluster.zone",
	"google_pubsub_topic": "message_storage_policy.allowed_persistence_regions",
	"google_secret_manager_secret": "replication.user_managed.replicas.location",
	"google_spanner_instance": "config",
	"google_sql_database_instance": "settings.backup_configuration.location",
	"google_storage_bucket": "custom_placement_config.data_locations",
}

_listed := settings.list("allowed_regions")

_allowed := {_normal(region) | some region in _listed} | {"global"}

_remedy := sprintf("Use one of %s, or add it to `policy.allowed_regions`.", [result.quoted(_listed)])

# Each resource with the names of its place arguments that are known and set, and of those that are unknown.
_located := [[resource, known, unknown] |
	count(_listed) > 0
	some provider, names in _arguments
	some type in plan.written_types(sprintf("^%s_", [provider]))

	# A grant only names the place of something else, and an instance template is global.
	not regex.match(`^google_(.*_iam_(member|binding|policy)|compute_instance_template)$`, type)
	some resource in plan.writes(type)
	is_object(resource.known)
	known := [name | some name, value in object.filter(resource.known, names); not value in {null, "", []}]
	unknown := [name | is_object(resource.unknown); some name, true in object.filter(resource.unknown, names)]
]

_findings contains finding if {
	some [resource, known, _] in _located
	some name in known
	not _allowed[resource.known[name]]
	some place in plan.values(resource, name)
	finding := _refusal(resource, [name], place)
}

# One known place settles the rest, as a resource's zones lie in its region.
_findings contains finding if {
	some [resource, [], unknown] in _located
	some name in unknown
	finding := _unplaced(resource, name)
}

_findings contains finding if {
	count(_listed) > 0
	some type, dotted in plan.rows_in_use(_elsewhere)
	path := split(dotted, ".")
	some resource in plan.writes(type)
	some place in plan.given(resource, path)
	finding := _refusal(resource, path, place)
}

_unplaced(resource, name) := _refusal(resource, [name], "(unknown)") if {
	not plan.is_left_out(resource, [name])
} else := _inherited(resource, name) if {
	# Azure's provider has no region: such a resource is wherever its parent is.
	not startswith(resource.type, "azurerm_")
}

_inherited(resource, name) := result.unchecked(resource, [name], "the provider's is not in the plan") if {
	not _provider_place(resource, name)
} else := result.finding(resource, [name], [place], msg) if {
	place := _provider_place(resource, name)
	not _is_allowed(place)
	msg := sprintf("`%s` is left to the provider's `%v`, which is not an allowed region. %s", [name, place, _remedy])
}

_provider_place(resource, name) := plan.provider_argument(resource, "zone") if {
	name in {"zone", "location"}
	plan.provider_argument(resource, "zone")
} else := plan.provider_argument(resource, "region")

# Undefined for a place that is allowed.
_refusal(resource, path, place) := result.finding(resource, path, [place], msg) if {
	not _is_allowed(place)
	msg := sprintf("`%s` is `%v`, which is not in an allowed region. %s", [concat(".", path), place, _remedy])
}

_is_allowed(place) if {
	_normal(place) in _allowed
} else if {
	# The region of an AWS zone or local zone, or of a Google Cloud zone.
	regex.find_n(`^([a-z]{2,4}(-[a-z]+)+-[0-9]+|[a-z]+-[a-z]+[0-9]+)`, _normal(place), 1)[0] in _allowed
}

# Azure takes `West Europe` for `westeurope`, Google Cloud takes URLs, and Spanner says `regional-europe-west1`.
_normal(place) := trim_prefix(parts[count(parts) - 1], "regional-") if {
	is_string(place)
	parts := split(lower(replace(place, " ", "")), "/")
}
