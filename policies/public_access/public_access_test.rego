package public_access_test

import data.lib.fixture_test as fixture
import data.public_access

_verdict(plan) := fixture.verdict(deny, warn) if {
	deny := public_access.deny with input as plan
	warn := public_access.warn with input as plan
}

_of(type, after) := _verdict(fixture.known(type, after))

_range(first, last) := _of("azurerm_mssql_firewall_rule", {"start_ip_address": first, "end_ip_address": last})

_networks(networks) := {"settings": [{"ip_configuration": [{"authorized_networks": networks}]}]}

test_the_result_names_the_value_and_the_fix if {
	deny := public_access.deny with input as fixture.known("aws_db_instance", {"publicly_accessible": true})
	deny == {{
		"address": "aws_db_instance.this",
		"attribute": "publicly_accessible",
		"msg": "`publicly_accessible` is `true`, which allows public access. Set it to `false`.",
	}}
}

test_access_lists if {
	every acl in ["public-read", "public-read-write", "authenticated-read"] {
		_of("aws_s3_bucket_acl", {"acl": acl}) == "fires"
	}
	_of("google_storage_bucket_acl", {"predefined_acl": "publicRead"}) == "fires"
	_of("azurerm_storage_container", {"container_access_type": "container"}) == "fires"
	_of("azurerm_storage_container", {"container_access_type": "private"}) == "quiet"
}

test_grants_to_everyone if {
	_of("aws_s3_bucket", {"grant": [{"uri": "http://acs.amazonaws.com/groups/global/AuthenticatedUsers"}]}) == "fires"
	_of("aws_s3_bucket", {"grant": [{"uri": "http://acs.amazonaws.com/groups/s3/LogDelivery"}]}) == "quiet"
	_of("aws_db_snapshot", {"shared_accounts": ["all"]}) == "fires"
	_of("google_storage_bucket_iam_binding", {"members": ["group:a@example.com", "allUsers"]}) == "fires"
	_of("google_storage_bucket_iam_member", {"member": "group:a@example.com"}) == "quiet"
}

test_a_public_access_block_needs_all_four if {
	three := {"block_public_acls": true, "block_public_policy": true, "ignore_public_acls": true}
	_of("aws_s3_bucket_public_access_block", object.union(three, {"restrict_public_buckets": true})) == "quiet"
	_of("aws_s3_bucket_public_access_block", three) == "fires"
	unknown := fixture.creating("aws_s3_bucket_public_access_block", three, {"restrict_public_buckets": true})
	_verdict(unknown) == "unchecked"
}

test_bucket_policies if {
	_of("aws_s3_bucket_policy", {"policy": `{"Statement": {"Effect": "Allow", "Principal": "*"}}`}) == "fires"
	_of("aws_s3_bucket_policy", {"policy": `{"Statement": {"Effect": "Deny", "Principal": "*"}}`}) == "quiet"
	_verdict(fixture.creating("aws_s3_bucket_policy", {}, {"policy": true})) == "unchecked"
}

test_database_firewalls if {
	_range("0.0.0.0", "255.255.255.255") == "fires"
	_range("128.0.0.0", "255.255.255.255") == "fires"
	_range("0.0.0.0", "0.0.0.0") == "fires"
	_range("10.0.0.0", "10.255.255.255") == "quiet"
	_range("not an address", "10.0.0.1") == "quiet"
	_range("(unknown)", "10.0.0.1") == "unchecked"
	_of("google_sql_database_instance", _networks([{"value": "0.0.0.0/0"}])) == "fires"
	_of("google_sql_database_instance", _networks([{"value": "203.0.113.0/24"}])) == "quiet"
}

test_azure_databases_that_have_no_firewall_rules if {
	_of("azurerm_managed_redis", {"public_network_access": "Enabled"}) == "fires"
	_of("azurerm_managed_redis", {"public_network_access": "Disabled"}) == "quiet"
	cosmos := "azurerm_cosmosdb_account"
	_of(cosmos, {"public_network_access_enabled": true}) == "fires"
	_of(cosmos, {"public_network_access_enabled": false}) == "quiet"
	_of(cosmos, {"public_network_access_enabled": true, "is_virtual_network_filter_enabled": true}) == "quiet"
	_of(cosmos, {"public_network_access_enabled": true, "ip_range_filter": ["203.0.113.0/24"]}) == "quiet"
	_of(cosmos, {"public_network_access_enabled": true, "ip_range_filter": ["0.0.0.0"]}) == "fires"
	_verdict(fixture.creating(cosmos, {}, {"public_network_access_enabled": true})) == "unchecked"
}

test_function_urls if {
	_of("aws_lambda_function_url", {"authorization_type": "NONE"}) == "fires"
	_of("aws_lambda_function_url", {"authorization_type": "AWS_IAM"}) == "quiet"
}

test_cloud_run_without_its_iam_check if {
	service := "google_cloud_run_v2_service"
	open := {"invoker_iam_disabled": true}
	_of(service, object.union(open, {"ingress": "INGRESS_TRAFFIC_ALL"})) == "fires"
	_verdict(fixture.left_out(service, open, {"ingress": true})) == "fires"
	_of(service, object.union(open, {"ingress": "INGRESS_TRAFFIC_INTERNAL_ONLY"})) == "quiet"
	_of(service, {"invoker_iam_disabled": false, "ingress": "INGRESS_TRAFFIC_ALL"}) == "quiet"
	_verdict(fixture.creating(service, open, {"ingress": true})) == "unchecked"
	_verdict(fixture.creating(service, {"ingress": "INGRESS_TRAFFIC_ALL"}, {"invoker_iam_disabled": true})) == "unchecked"
}

test_cloud_run_annotations if {
	open := {"run.googleapis.com/invoker-iam-disabled": "true"}
	_of("google_cloud_run_service", {"metadata": [{"annotations": open}]}) == "fires"
	inside := object.union(open, {"run.googleapis.com/ingress": "internal"})
	_of("google_cloud_run_service", {"metadata": [{"annotations": inside}]}) == "quiet"
	_of("google_cloud_run_service", {"metadata": [{"annotations": null}]}) == "quiet"
}

test_absent_is_private if {
	_of("aws_db_instance", {"publicly_accessible": null}) == "quiet"
	_verdict(fixture.left_out("aws_s3_bucket", {}, {"acl": true, "grant": true, "policy": true})) == "quiet"
}

test_unknown_is_unchecked if {
	_verdict(fixture.creating("aws_db_instance", {}, {"publicly_accessible": true})) == "unchecked"
	_verdict(fixture.creating("google_storage_bucket_iam_member", {}, {"member": true})) == "unchecked"
}

test_networks_from_a_dynamic_block_are_unchecked if {
	plan := fixture.creating("google_sql_database_instance", _networks(null), _networks(true))
	_verdict(fixture.written_as(plan, {"settings": [{"ip_configuration": [{}]}]})) == "unchecked"
}

_block := {"bucket": "logs", "block_public_acls": true}

_unblocked := fixture.deleted("aws_s3_bucket_public_access_block", _block)

_unblocked_with(item) := _verdict(fixture.among_others([_unblocked, item]))

test_deleting_a_block_says_how_to_keep_it if {
	deny := public_access.deny with input as fixture.among_others([_unblocked])
	deny == {{
		"address": "aws_s3_bucket_public_access_block.this",
		"attribute": "bucket",
		"msg": "Deleting it lets the bucket `logs` be made public. Restore the entry, or use `moved_from` or `forget`.",
	}}
}

test_only_deleting_a_block_that_is_on_is_denied if {
	every type in ["aws_s3_account_public_access_block", "aws_s3_bucket_public_access_block"] {
		_verdict(fixture.among_others([fixture.deleted(type, _block)])) == "fires"
		_verdict(fixture.among_others([fixture.deleted(type, {"bucket": "logs", "block_public_acls": false})])) == "quiet"
		_verdict(fixture.among_others([fixture.changed(type, ["forget"], _block, null)])) == "quiet"
	}
}

test_a_block_may_go_with_its_bucket if {
	_unblocked_with(fixture.deleted("aws_s3_bucket", {"bucket": "logs"})) == "quiet"
	_unblocked_with(fixture.deleted("aws_s3_bucket", {"bucket": "other"})) == "fires"
	_unblocked_with(fixture.changed("aws_s3_bucket", ["forget"], {"bucket": "logs"}, null)) == "fires"
}

test_a_block_may_go_if_another_covers_its_bucket if {
	_unblocked_with(fixture.change(_unblocked.type, ["no-op"], _block, {})) == "quiet"
	_unblocked_with(fixture.change(_unblocked.type, ["no-op"], {"bucket": "other"}, {})) == "fires"
}

test_destroying_the_stack_only_warns if {
	lookup := object.union(fixture.change("aws_region", ["read"], {}, {}), {"mode": "data"})
	_verdict({"resource_changes": [fixture.deleted("aws_s3_account_public_access_block", _block), lookup]}) == "unchecked"
	_verdict({"resource_changes": [_unblocked]}) == "unchecked"
	_verdict({"resource_changes": [_unblocked, fixture.deleted("aws_s3_bucket", _block)]}) == "quiet"
}

test_an_update_is_not_judged_by_the_old_state_of_separate_grants if {
	grants := [{"uri": "http://acs.amazonaws.com/groups/global/AllUsers"}]
	policy := `{"Statement": {"Effect": "Allow", "Principal": "*"}}`
	bucket := fixture.echoing("aws_s3_bucket", {"grant": grants, "policy": policy})
	_verdict(bucket) == "quiet"
	_verdict(fixture.written_as(bucket, {"grant": [{}]})) == "fires"
	acl := {"access_control_policy": [{"grant": [{"grantee": grants}]}]}
	_verdict(fixture.echoing("aws_s3_bucket_acl", acl)) == "quiet"
	_verdict(fixture.echoing("google_bigquery_dataset", {"access": [{"iam_member": "allUsers"}]})) == "quiet"
}

test_an_update_is_still_judged_by_a_default if {
	_verdict(fixture.echoing("azurerm_storage_account", {"allow_nested_items_to_be_public": true})) == "fires"
}
