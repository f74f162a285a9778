package storage_encryption_test

import data.lib.fixture_test as fixture
import data.storage_encryption

_verdict(plan) := fixture.verdict(deny, warn) if {
	deny := storage_encryption.deny with input as plan
	warn := storage_encryption.warn with input as plan
}

_root := {"root_block_device": [{"encrypted": true}]}

test_the_result_names_the_switch if {
	plan := fixture.known("aws_instance", {"root_block_device": [{"encrypted": false}]})
	deny := storage_encryption.deny with input as plan
	deny == {{
		"address": "aws_instance.this",
		"attribute": "root_block_device",
		"msg": "The data is not encrypted. Set `root_block_device.encrypted` to `true`.",
	}}
}

test_on_passes_as_a_boolean_or_as_text if {
	_verdict(fixture.known("aws_ebs_volume", {"encrypted": true})) == "quiet"
	_verdict(fixture.known("aws_redshift_cluster", {"encrypted": "true"})) == "quiet"
	_verdict(fixture.known("aws_kinesis_stream", {"encryption_type": "KMS"})) == "quiet"
}

test_off_is_denied if {
	_verdict(fixture.known("aws_redshift_cluster", {"encrypted": "false"})) == "fires"
	_verdict(fixture.known("aws_kinesis_stream", {"encryption_type": "NONE"})) == "fires"
	_verdict(fixture.known("azurerm_mssql_database", {"transparent_data_encryption_enabled": false})) == "fires"
}

test_absent_is_denied_where_the_default_is_off if {
	_verdict(fixture.known("aws_db_instance", {"storage_encrypted": null})) == "fires"
	_verdict(fixture.known("aws_dax_cluster", {"server_side_encryption": []})) == "fires"
	_verdict(fixture.left_out("aws_efs_file_system", {}, {"encrypted": true})) == "fires"
	_verdict(fixture.left_out("aws_instance", {}, {"root_block_device": true})) == "fires"
}

test_absent_passes_where_the_default_is_on if {
	_verdict(fixture.left_out("aws_sqs_queue", {}, {"sqs_managed_sse_enabled": true})) == "quiet"
	_verdict(fixture.known("aws_elasticache_replication_group", {"engine": "valkey"})) == "quiet"
}

test_a_key_takes_over_from_a_queues_switch if {
	_verdict(fixture.known("aws_sqs_queue", {"sqs_managed_sse_enabled": false})) == "fires"
	_verdict(fixture.known("aws_sqs_queue", {"sqs_managed_sse_enabled": false, "kms_master_key_id": "a"})) == "quiet"
}

test_every_disk_counts_but_none_is_needed if {
	disks := {"ebs_block_device": [{"encrypted": true}, {"encrypted": false}]}
	_verdict(fixture.known("aws_instance", object.union(_root, disks))) == "fires"
	_verdict(fixture.left_out("aws_instance", _root, {"ebs_block_device": true})) == "quiet"
	_verdict(fixture.known("aws_launch_template", {"block_device_mappings": [{"ebs": []}]})) == "quiet"
}

test_an_inherited_switch_is_unchecked if {
	_verdict(fixture.known("aws_db_instance", {"replicate_source_db": "main"})) == "unchecked"
	_verdict(fixture.left_out("aws_ebs_volume", {"snapshot_id": "snap-1"}, {"encrypted": true})) == "unchecked"
}

test_an_unknown_switch_is_unchecked if {
	_verdict(fixture.creating("aws_ebs_volume", {}, {"encrypted": true})) == "unchecked"
	_verdict(fixture.creating("aws_instance", {}, {"root_block_device": true})) == "unchecked"
}

test_deleting_default_encryption_is_denied_unless_the_stack_goes if {
	item := fixture.deleted("aws_ebs_encryption_by_default", {"enabled": true})
	_verdict(fixture.among_others([item])) == "fires"
	_verdict(fixture.among_others([fixture.deleted(item.type, {"enabled": false})])) == "quiet"
	_verdict({"resource_changes": [item]}) == "unchecked"
}
