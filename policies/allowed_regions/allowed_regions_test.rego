package allowed_regions_test

import data.allowed_regions
import data.lib.fixture_test as fixture

_setting := ["eu-west-1", "West Europe", "europe-west1"]

_verdict_under(setting, plan) := fixture.verdict(deny, warn) if {
	deny := allowed_regions.deny with input as plan with data.yiac.policy as {"allowed_regions": setting}
	warn := allowed_regions.warn with input as plan with data.yiac.policy as {"allowed_regions": setting}
}

_verdict(plan) := _verdict_under(_setting, plan)

_at(type, name, place) := _verdict(fixture.known(type, {name: place}))

_with_provider(plan, expressions) := object.union(plan, {"configuration": {"provider_config": configs}}) if {
	configs := {"main": {"expressions": expressions}}
}

test_the_result_names_the_place_and_the_choices if {
	plan := fixture.known("aws_vpc", {"region": "us-east-1"})
	deny := allowed_regions.deny with input as plan with data.yiac.policy.allowed_regions as ["eu-west-1"]
	deny == {{
		"address": "aws_vpc.this",
		"attribute": "region",
		"msg": concat(" ", [
			"`region` is `us-east-1`, which is not in an allowed region.",
			"Use one of `eu-west-1`, or add it to `policy.allowed_regions`.",
		]),
	}}
}

test_azure_names_in_either_form if {
	every place in ["westeurope", "West Europe", "global", "Global"] {
		_at("azurerm_resource_group", "location", place) == "quiet"
	}
	_at("azurerm_resource_group", "location", "East US") == "fires"
}

test_a_zone_counts_as_its_region if {
	_at("aws_subnet", "availability_zone", "eu-west-1a") == "quiet"
	_at("aws_subnet", "availability_zone", "eu-west-1-dub-1a") == "quiet"
	_at("aws_subnet", "availability_zone", "eu-west-10a") == "fires"
	_at("aws_elb", "availability_zones", ["eu-west-1a", "us-east-1a"]) == "fires"
	_at("google_compute_disk", "zone", "projects/acme/zones/europe-west1-b") == "quiet"
	_at("google_compute_disk", "zone", "europe-west10-a") == "fires"
}

test_a_multi_region_must_be_listed if {
	_at("google_storage_bucket", "location", "EU") == "fires"
	_verdict_under(["eu"], fixture.known("google_storage_bucket", {"location": "EU"})) == "quiet"
}

test_replicas if {
	_at("aws_dynamodb_table", "replica", [{"region_name": "us-east-1"}]) == "fires"
	_at("azurerm_cosmosdb_account", "geo_location", [{"location": "westeurope"}]) == "quiet"
	_at("google_spanner_instance", "config", "regional-europe-west1") == "quiet"
}

test_what_has_no_region_passes if {
	_at("aws_iam_role", "name", "deploy") == "quiet"
	_at("aws_vpn_gateway", "availability_zone", null) == "quiet"
	_at("aws_guardduty_ipset", "location", "s3://lists/trusted") == "quiet"
	_at("azurerm_linux_virtual_machine", "zone", "1") == "quiet"
}

test_an_unknown_place_is_unchecked if {
	_verdict(fixture.creating("azurerm_resource_group", {}, {"location": true})) == "unchecked"
}

test_a_known_region_settles_an_unknown_zone if {
	_verdict(fixture.creating("aws_subnet", {"region": "eu-west-1"}, {"availability_zone": true})) == "quiet"
}

test_a_place_that_is_left_out_is_the_configs if {
	plan := fixture.left_out("google_compute_address", {}, {"region": true})
	_verdict(_with_provider(plan, {"region": {"constant_value": "europe-west1"}})) == "quiet"
	_verdict(_with_provider(plan, {"region": {"constant_value": "us-central1"}})) == "fires"
	_verdict(plan) == "unchecked"
	_verdict(fixture.left_out("azurerm_storage_mover_agent", {}, {"location": true})) == "quiet"
}

test_silent_without_a_list if {
	_verdict_under(null, fixture.known("aws_vpc", {"region": "us-east-1"})) == "quiet"
	_verdict_under([], fixture.known("aws_vpc", {"region": "us-east-1"})) == "quiet"
}

test_a_setting_of_the_wrong_shape_is_denied if _verdict_under("eu-west-1", {}) == "fires"

test_where_a_topic_stores_messages if {
	_at("google_pubsub_topic", "message_storage_policy", [{"allowed_persistence_regions": ["europe-west1"]}]) == "quiet"
	_at("google_pubsub_topic", "message_storage_policy", [{"allowed_persistence_regions": ["us-east1"]}]) == "fires"
}
