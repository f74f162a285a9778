# METADATA
# title: Public access
# description: Buckets, storage accounts, containers, databases and serverless code are not open to the public.
package public_access

import data.lib.iam
import data.lib.network
import data.lib.plan
import data.lib.result

# METADATA
# description: Data that is open to the public.
# entrypoint: true
deny := result.denials(_findings)

# METADATA
# description: Data that might be, depending on a value that the plan does not show.
# entrypoint: true
warn := result.warnings(_findings, "Confirm that it gives the public no access.")

# For each path, the kind of value that makes the resource public.
_checks := {
	"aws_db_cluster_snapshot": {"shared_accounts": "everyone"},
	"aws_db_instance": {"publicly_accessible": "on"},
	"aws_db_snapshot": {"shared_accounts": "everyone"},
	"aws_dms_replication_instance": {"publicly_accessible": "on"},
	"aws_lambda_function_url": {"authorization_type": "anonymous"},
	"aws_lightsail_database": {"publicly_accessible": "on"},
	"aws_mq_broker": {"publicly_accessible": "on"},
	"aws_neptune_cluster_instance": {"publicly_accessible": "on"},
	"aws_rds_cluster_instance": {"publicly_accessible": "on"},
	"aws_redshift_cluster": {"publicly_accessible": "on"},
	"aws_redshiftserverless_workgroup": {"publicly_accessible": "on"},
	"aws_s3_bucket": {"acl": "acl", "grant.uri": "everyone"},
	"aws_s3_bucket_acl": {"acl": "acl", "access_control_policy.grant.grantee.uri": "everyone"},
	"aws_s3_object": {"acl": "acl"},
	"azurerm_container_registry": {"anonymous_pull_enabled": "on"},
	"azurerm_cosmosdb_account": {"ip_range_filter": "world"},
	"azurerm_managed_redis": {"public_network_access": "enabled"},
	"azurerm_mssql_managed_instance": {"public_data_endpoint_enabled": "on"},
	"azurerm_storage_account": {"allow_nested_items_to_be_public": "on"},
	"azurerm_storage_container": {"container_access_type": "acl"},
	"google_alloydb_instance": {"network_config.authorized_external_networks.cidr_range": "world"},
	"google_bigquery_dataset": {"access.special_group": "everyone", "access.iam_member": "everyone"},
	"google_bigquery_dataset_access": {"special_group": "everyone", "iam_member": "everyone"},
	"google_sql_database_instance": {"settings.ip_configuration.authorized_networks.value": "world"},
	"google_storage_bucket_access_control": {"entity": "everyone"},
	"google_storage_bucket_acl": {"predefined_acl": "acl", "default_acl": "acl", "role_entity": "everyone"},
	"google_storage_default_object_access_control": {"entity": "everyone"},
	"google_storage_default_object_acl": {"role_entity": "everyone"},
	"google_storage_object_access_control": {"entity": "everyone"},
	"google_storage_object_acl": {"predefined_acl": "acl", "role_entity": "everyone"},
}

_remedies := {
	"on": "Set it to `false`.",
	"enabled": "Set it to `Disabled`.",
	"anonymous": "Set it to `AWS_IAM`.",
	"acl": "Set it to `private`.",
	"everyone": "Name who needs access instead.",
	"world": "Allow only your own address ranges.",
}

_block_switches := ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"]

_findings contains result.finding(resource, path, [value], msg) if {
	some type, checks in plan.rows_in_use(_checks)
	some dotted, kind in checks
	path := split(dotted, ".")
	some resource in plan.writes(type)
	some value in _values(resource, path, kind)
	_may_be_public(kind, value)
	msg := sprintf("`%s` is `%v`, which allows public access. %s", [dotted, value, _remedies[kind]])
}

_findings contains result.finding(resource, [name], [state], msg) if {
	some type in ["aws_s3_bucket_public_access_block", "aws_s3_account_public_access_block"]
	some resource in plan.writes(type)
	some name in _block_switches
	not resource.known[name] == true
	state := plan.word(resource, name, "false")
	msg := sprintf("`%s` is off, which allows public access. Set it to `true`.", [name])
}

_findings contains result.removal(resource, [on[0]], [], "lets the account's buckets be made public") if {
	some resource in plan.deletes("aws_s3_account_public_access_block")
	on := _switched_on(resource)
	on != []
}

_findings contains result.removal(resource, ["bucket"], [bucket], loss) if {
	some resource in plan.deletes("aws_s3_bucket_public_access_block")
	_switched_on(resource) != []
	bucket := resource.known.bucket
	not bucket in _safe_buckets
	loss := sprintf("lets the bucket `%s` be made public", [bucket])
}

_findings contains result.finding(resource, ["policy"], evidence, msg) if {
	msg := "`policy` lets anyone in. Name the principals, or add a condition such as `aws:PrincipalOrgID`."
	some type in ["aws_s3_bucket", "aws_s3_bucket_policy", "aws_s3_access_point", "aws_s3control_access_point_policy"]
	some resource in plan.writes(type)
	some document in plan.given(resource, ["policy"])
	some evidence in iam.open_to_anyone(document)
}

_findings contains result.finding(resource, [argument], [member], msg) if {
	some type in plan.written_types(`^google_(storage|bigquery|bigtable|spanner)_.*_iam_(member|binding|policy)$`)
	some resource in plan.writes(type)
	some argument, members in iam.google_grants(resource).members
	some member in members
	iam.may_be_everyone(member)
	msg := sprintf("`%s` has `%s`, which allows public access. %s", [argument, member, _remedies.everyone])
}

_findings contains result.finding(resource, [start], [first, last], msg) if {
	some type in plan.written_types(`^azurerm_.*(sql|mariadb|mongo|redis|synapse).*_firewall_rule$`)
	some resource in plan.writes(type)
	some [start, end] in [["start_ip_address", "end_ip_address"], ["start_ip", "end_ip"]]
	some first in plan.values(resource, start)
	some last in plan.values(resource, end)
	msg := sprintf("The range `%v` to `%v` admits %s. %s", [first, last, _admitted(first, last), _remedies.world])
}

_findings contains result.finding(resource, ["public_network_access_enabled"], switches, msg) if {
	some resource in plan.writes("azurerm_cosmosdb_account")
	plan.values(resource, "ip_range_filter") == []
	switches := [
		plan.word(resource, "public_network_access_enabled", "true"),
		plan.word(resource, "is_virtual_network_filter_enabled", "false"),
	]
	switches[0] != "false"
	switches[1] != "true"
	msg := "`public_network_access_enabled` is on with no filter, which allows public access. Turn it off, or list ranges."
}

# Without its IAM check, a Cloud Run service is open to whoever its ingress admits.
_findings contains result.finding(resource, ["invoker_iam_disabled"], [disabled, ingress], msg) if {
	some resource in plan.writes("google_cloud_run_v2_service")
	some disabled in plan.values(resource, "invoker_iam_disabled")
	disabled != false
	ingress := array.concat(plan.given(resource, ["ingress"]), ["INGRESS_TRAFFIC_ALL"])[0]
	not startswith(ingress, "INGRESS_TRAFFIC_INTERNAL")
	msg := "`invoker_iam_disabled` lets anyone on the internet call the service. Set it to `false`, or narrow `ingress`."
}

# The older resource has the same two settings as annotations.
_findings contains result.finding(resource, ["metadata", "annotations"], [], msg) if {
	some resource in plan.writes("google_cloud_run_service")
	some metadata in plan.blocks(resource, "metadata")
	annotations := metadata.known.annotations
	lower(annotations["run.googleapis.com/invoker-iam-disabled"]) == "true"
	object.get(annotations, "run.googleapis.com/ingress", "all") == "all"
	msg := "The annotation `invoker-iam-disabled` lets anyone on the internet call the service. Remove it."
}

_switched_on(resource) := [name | some name in _block_switches; resource.known[name] != false]

# The buckets that go, and those that have a block afterwards.
_safe_buckets contains bucket if {
	some item in input.resource_changes
	bucket := _safe_bucket(item)
}

_safe_bucket(item) := item.change.before.bucket if {
	item.type == "aws_s3_bucket"
	"delete" in item.change.actions
} else := item.change.after.bucket if {
	item.type == "aws_s3_bucket_public_access_block"
}

# No provider fills in a list of address ranges, so one that is unknown inside a known block was not left out.
_values(resource, path, kind) := array.concat(plan.given(resource, path), ranges) if {
	kind == "world"
	ranges := [range |
		some parent in plan.holders(resource, array.slice(path, 0, count(path) - 1))
		parent.unknown != true
		some range in plan.values_at(parent, array.slice(path, count(path) - 2, count(path)))
	]
} else := plan.given(resource, path)

_may_be_public(kind, value) if {
	kind == "on"
	value == true
} else if {
	[kind, value] in {["enabled", "Enabled"], ["anonymous", "NONE"]}
} else if {
	kind == "acl"
	is_string(value)
	regex.match(`^(public-?read(-?write)?|authenticated-?read|blob|container)$`, lower(value))
} else if {
	kind == "everyone"
	is_string(value)
	regex.match(`(^|[:/])(all|allusers|(all)?authenticatedusers)$`, lower(value))
} else if {
	kind == "world"
	network.is_world(value)
} else if {
	plan.is_unknown(value)
}

# Undefined for a range no wider than a /8.
_admitted(first, last) := "every Azure customer" if {
	[first, last] == ["0.0.0.0", "0.0.0.0"]
} else := "the internet" if {
	network.ipv4_number(last) - network.ipv4_number(first) >= 16777216
} else := "unknown addresses" if {
	some bound in [first, last]
	plan.is_unknown(bound)
}
