package stateful_test

import data.lib.fixture_test as fixture
import data.stateful

_denials(item, modules) := deny if {
	deny := stateful.deny with input as {"resource_changes": [item]} with data.yiac.stateful as modules
}

_raw(type, actions) := count(_denials(fixture.change(type, actions, null, {}), null))

test_a_deletion_shows_the_waiver_to_add if {
	_denials(fixture.change("aws_s3_bucket", ["delete"], null, {}), {}) == {{
		"address": "aws_s3_bucket.this",
		"waived_msg": "Deleting it loses its data. To keep the data, restore the entry, or use `moved_from` or `forget`.",
		"msg": concat(" ", [
			"Deleting it loses its data. To keep the data, restore the entry, or use `moved_from` or `forget`.",
			"If the data may go, add to `waivers`:",
			"`{policy: stateful, resource: 'aws_s3_bucket.this', reason: WHY, owner: WHO, expires: YYYY-MM-DD}`",
		]),
	}}
}

test_a_replacement_names_its_cause if {
	item := fixture.change("aws_db_instance", ["delete", "create"], {}, {"engine": true})
	some result in _denials(object.union(item, {"change": {"replace_paths": [["engine"]]}}), {})
	result.attribute == "engine"
	startswith(result.msg, "Changing `engine` replaces it")
}

test_every_cloud_and_every_order_of_replacement if {
	every type in ["aws_dynamodb_table", "azurerm_storage_account", "google_sql_database", "github_repository"] {
		every actions in [["delete"], ["delete", "create"], ["create", "delete"]] {
			_raw(type, actions) == 1
		}
	}
}

test_what_keeps_the_data_passes if {
	every actions in [["create"], ["update"], ["no-op"], ["forget"], ["create", "forget"]] {
		_raw("aws_s3_bucket", actions) == 0
	}
	_denials(object.union(fixture.change("aws_s3_bucket", ["delete"], null, {}), {"mode": "data"}), {}) == set()
}

test_what_holds_no_data_passes if {
	every type in ["aws_s3_bucket_policy", "aws_vpc", "local_file", "terraform_data"] {
		_raw(type, ["delete"]) == 0
	}
}

test_secrets_are_denied_but_plain_parameters_pass if {
	_raw("azurerm_key_vault_secret", ["delete"]) == 1
	count(_denials(fixture.deleted("aws_ssm_parameter", {"type": "SecureString"}), {})) == 1
	_denials(fixture.deleted("aws_ssm_parameter", {"type": "String"}), {}) == set()
}

test_what_its_module_marks_is_denied if {
	item := fixture.change("random_pet", ["delete"], null, {})
	count(_denials(item, {item.address: true})) == 1
	_denials(item, {"random_pet.other": true}) == set()
}

test_absent_module_data_is_no_mistake if stateful.deny == set() with input as {}

test_deleting_an_environment_offers_one_waiver if {
	plan := {"resource_changes": [fixture.deleted("aws_db_instance", {})]}
	some finding in stateful.deny with input as plan with data.yiac.whole_environment as "aws/dev/*"
	contains(finding.msg, "in config.yaml: `{policy: stateful, resource: 'aws/dev/*'")
}
