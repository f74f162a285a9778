package naming_test

import data.lib.fixture_test as fixture
import data.naming

_setting := {"aws_s3_bucket": "acme-[a-z]+", "aws_vpc": "vpc-.+", "azurerm_resource_group": "^rg-", "aws_route": ".*"}

_verdict_under(setting, plan) := fixture.verdict(deny, warn) if {
	deny := naming.deny with input as plan with data.yiac.policy as {"naming": setting}
	warn := naming.warn with input as plan with data.yiac.policy as {"naming": setting}
}

_verdict(plan) := _verdict_under(_setting, plan)

_bucket(name) := fixture.known("aws_s3_bucket", {"bucket": name})

test_the_result_names_the_argument_and_the_pattern if {
	deny := naming.deny with input as _bucket("logs") with data.yiac.policy.naming as _setting
	deny == {{
		"address": "aws_s3_bucket.this",
		"attribute": "bucket",
		"msg": "`bucket` is `logs`. Change it to match `acme-[a-z]+`.",
	}}
}

test_a_pattern_matches_the_whole_name_unless_it_has_an_anchor if {
	_verdict(_bucket("acme-logs")) == "quiet"
	_verdict(_bucket("not-acme-logs")) == "fires"
	_verdict(_bucket("acme-logs2")) == "fires"
	_verdict(fixture.known("azurerm_resource_group", {"name": "rg-shop"})) == "quiet"
	_verdict(fixture.known("azurerm_resource_group", {"name": "shop-rg-1"})) == "fires"
}

test_the_name_tag_stands_in_on_aws if {
	_verdict(fixture.known("aws_vpc", {"tags": {"Name": "vpc-main"}})) == "quiet"
	_verdict(fixture.known("aws_vpc", {"tags": {"Name": "main"}})) == "fires"
}

test_an_absent_name_is_denied if {
	_verdict(fixture.known("aws_vpc", {"tags": null})) == "fires"
	_verdict_under({"aws_vpc": ".*"}, fixture.known("aws_vpc", {"tags": null})) == "fires"
	_verdict(fixture.left_out("aws_s3_bucket", {}, {"bucket": true})) == "fires"
}

test_an_unknown_name_is_unchecked if {
	_verdict(fixture.creating("aws_s3_bucket", {}, {"bucket": true})) == "unchecked"
	_verdict(fixture.left_out("aws_s3_bucket", {"bucket_prefix": "acme-"}, {"bucket": true})) == "unchecked"
	_verdict(fixture.creating("aws_vpc", {"tags": {}}, {"tags": {"Name": true}})) == "unchecked"
	_verdict(fixture.known("aws_vpc", {"tags": {"Name": "(sensitive)"}})) == "fires"
}

test_a_type_without_names_is_unchecked if _verdict(fixture.known("aws_route", {})) == "unchecked"

test_silent_without_a_pattern if {
	every setting in [null, {}, {"aws_s3_bucket": null}, {"aws_vpc": "vpc-.+"}] {
		_verdict_under(setting, _bucket("logs")) == "quiet"
	}
}

test_a_setting_of_the_wrong_shape_is_denied if {
	every setting in ["acme-.*", ["acme-.*"], {"aws_s3_bucket": ["a"]}, {"aws_s3_bucket": "acme-("}] {
		_verdict_under(setting, _bucket("acme-logs")) == "fires"
	}
}
