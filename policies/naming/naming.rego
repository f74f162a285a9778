# METADATA
# title: Naming
# description: A resource's name matches the regular expression that the `policy.naming` setting gives for its type.
package naming

import data.lib.plan
import data.lib.result
import data.lib.settings

# METADATA
# description: Names that do not match, and a setting of the wrong shape.
# entrypoint: true
deny := result.denials(_findings) | _mistakes

# METADATA
# description: Names that the plan does not show.
# entrypoint: true
warn := result.warnings(_findings, "Confirm that the name matches `policy.naming`.")

# Where the name is not `name`, or `name` is the provider's own.
_arguments := {
	"aws_cloudwatch_metric_alarm": "alarm_name",
	"aws_db_instance": "identifier",
	"aws_docdb_cluster": "cluster_identifier",
	"aws_eks_node_group": "node_group_name",
	"aws_elasticache_cluster": "cluster_id",
	"aws_elasticache_replication_group": "replication_group_id",
	"aws_key_pair": "key_name",
	"aws_lambda_function": "function_name",
	"aws_msk_cluster": "cluster_name",
	"aws_neptune_cluster": "cluster_identifier",
	"aws_opensearch_domain": "domain_name",
	"aws_rds_cluster": "cluster_identifier",
	"aws_rds_cluster_instance": "identifier",
	"aws_redshift_cluster": "cluster_identifier",
	"aws_s3_bucket": "bucket",
	"azuread_application": "display_name",
	"azuread_group": "display_name",
	"google_artifact_registry_repository": "repository_id",
	"google_bigquery_dataset": "dataset_id",
	"google_bigquery_table": "table_id",
	"google_iam_workload_identity_pool": "workload_identity_pool_id",
	"google_project": "project_id",
	"google_secret_manager_secret": "secret_id",
	"google_service_account": "account_id",
}

_setting := settings.get("naming")

_example := "{aws_s3_bucket: 'acme-[a-z0-9-]+'}"

_patterns[type] := pattern if {
	is_object(_setting)
	some type, pattern in _setting
	is_string(pattern)
	regex.is_valid(pattern)
	regex.is_valid(_anchored(pattern))
}

_mistakes contains settings.mistake("naming", "must map resource types to regular expressions", _example) if {
	not type_name(_setting) in {"object", "null"}
}

_mistakes contains settings.mistake("naming", problem, _example) if {
	is_object(_setting)
	some type, pattern in _setting
	pattern != null
	not _patterns[type]
	problem := sprintf("has no valid regular expression for `%s`", [type])
}

_anchored(pattern) := pattern if {
	regex.match(`^\^|\$$`, pattern)
} else := sprintf("^(?:%s)$", [pattern])

_findings contains finding if {
	count(_patterns) > 0
	some type, pattern in plan.rows_in_use(_patterns)
	anchored := _anchored(pattern)
	some resource in plan.writes(type)
	finding := _finding(resource, _name(resource), pattern, anchored)
}

# The path of the name, and its values.
_name(resource) := {"path": [argument], "values": _chosen(resource, argument)} if {
	argument := object.get(_arguments, resource.type, "name")
	_has(resource, argument)
} else := {"path": ["tags", "Name"], "values": plan.values(_tags(resource), "Name")} if {
	startswith(resource.type, "aws_")
	_has(resource, "tags")
} else := {"path": ["name"]}

_has(resource, argument) if {
	is_object(resource.known)
	argument in object.keys(resource.known)
} else if {
	resource.unknown[argument]
}

_tags(resource) := {
	"known": object.get(resource, ["known", "tags"], null),
	"unknown": object.get(resource, ["unknown", "tags"], {}),
}

# A name that the provider completes from a prefix stays unknown; one that it makes up whole was never chosen.
_chosen(resource, argument) := plan.values(resource, argument) if {
	is_string(resource.known[concat("_", [argument, "prefix"])])
} else := plan.given(resource, [argument])

# Undefined for a name that matches.
_finding(resource, name, pattern, anchored) := result.unchecked(resource, name.path, "this type has none") if {
	not name.values
} else := result.finding(resource, name.path, [], msg) if {
	name.values == []
	msg := sprintf("`%s` is not set. Give it a name that matches `%s`.", [concat(".", name.path), pattern])
} else := result.finding(resource, name.path, name.values, msg) if {
	text := sprintf("%v", [name.values[0]])
	not _matches(anchored, text)
	msg := sprintf("`%s` is `%s`. Change it to match `%s`.", [concat(".", name.path), text, pattern])
}

_matches(anchored, text) if {
	not plan.is_unknown(text)
	regex.match(anchored, text)
}
