package required_tags_test

import data.lib.fixture_test as fixture
import data.required_tags

_complete := {"owner": "shop", "team": "web"}

_no_defaults := {"provider_config": {"aws": {"name": "aws"}}}

_with_defaults := {"provider_config": {"aws": {"expressions": {"default_tags": [{"tags": {}}]}}}}

_created(type, after, unknown) := {
	"address": sprintf("%s.this", [type]),
	"mode": "managed",
	"type": type,
	"change": {"actions": ["create"], "after": after, "after_unknown": unknown},
}

_queue(after, unknown) := _created("aws_sqs_queue", after, unknown)

_untagged := _queue({"tags": null}, {"tags_all": true})

_results(plan, policy) := {"deny": deny, "warn": warn} if {
	deny := required_tags.deny with input as plan with data.yiac.policy as policy
	warn := required_tags.warn with input as plan with data.yiac.policy as policy
}

_results_for(items) := _results({"resource_changes": items}, {"required_tags": ["team", "owner"]})

_named(results) := [key |
	some key in ["owner", "team"]
	some result in results
	contains(result.msg, sprintf("`%s`", [key]))
]

# The keys that are denied, and the keys that are warned about.
_verdict_in(configuration, item) := [_named(results.deny), _named(results.warn)] if {
	plan := {"resource_changes": [item], "configuration": configuration}
	results := _results(plan, {"required_tags": ["team", "owner"]})
}

_verdict(item) := _verdict_in(_no_defaults, item)

test_silent_without_required_tags if {
	every policy in [{}, {"required_tags": []}, {"required_tags": null}] {
		_results({"resource_changes": [_untagged]}, policy) == {"deny": set(), "warn": set()}
	}
}

test_silent_without_changes if {
	_results({}, {"required_tags": ["owner"]}) == {"deny": set(), "warn": set()}
}

test_one_result_names_every_tag_and_the_fix if {
	in_module := object.union(_untagged, {"address": "module.queue__jobs.aws_sqs_queue.this"})

	_results_for([_untagged, in_module]).deny == {
		{
			"address": "aws_sqs_queue.this",
			"attribute": "tags",
			"msg": "Missing or empty required tags: `owner`, `team`. Set each in `common_tags`, or in the entry's `tags`.",
		},
		{
			"address": "module.queue__jobs.aws_sqs_queue.this",
			"attribute": "tags",
			"msg": "Missing or empty required tags: `owner`, `team`. Set each in `common_tags`, or in the entry's `tags`.",
		},
	}
}

test_complete_tags_pass if {
	_verdict(_queue({"tags": _complete, "tags_all": _complete}, {"tags": {}, "tags_all": {}})) == [[], []]
}

test_default_tags_count if {
	_verdict(_queue({"tags": null, "tags_all": _complete}, {"tags_all": {}})) == [[], []]
}

test_null_tags_are_missing_though_tags_all_is_unknown if {
	_verdict_in(_with_defaults, _untagged) == [["owner", "team"], []]
}

test_empty_values_are_missing if {
	every value in ["", " ", null] {
		_verdict(_queue({"tags": {"owner": value, "team": "web"}}, {"tags_all": true})) == [["owner"], []]
	}
}

test_an_empty_value_overrides_a_default if {
	_verdict(_queue({"tags": {"owner": ""}, "tags_all": _complete}, {})) == [["owner"], []]
}

test_keys_are_case_sensitive if {
	_verdict(_queue({"tags": {"Owner": "shop", "team": "web"}}, {})) == [["owner"], []]
}

test_unknown_tags_are_unchecked if {
	_verdict(_queue({}, {"tags": true, "tags_all": true})) == [[], ["owner", "team"]]
}

test_an_unknown_value_is_unchecked_and_excuses_no_other if {
	_verdict(_queue({"tags": {}}, {"tags": {"owner": true}, "tags_all": true})) == [["team"], ["owner"]]
}

test_an_unknown_value_of_another_tag_is_harmless if {
	_verdict(_queue({"tags": _complete}, {"tags": {"peer": true}, "tags_all": true})) == [[], []]
}

test_defaults_behind_an_unknown_tags_all_are_unchecked if {
	item := _queue({"tags": {"owner": "shop", "note": ""}}, {"tags": {}, "tags_all": true})

	_verdict_in(_with_defaults, item) == [[], ["team"]]
	_verdict_in(_no_defaults, item) == [["team"], []]
	_named(_results_for([item]).warn) == ["team"]
}

test_updates_and_replacements_are_judged if {
	every actions in [["update"], ["delete", "create"], ["create", "delete"]] {
		_verdict(object.union(_untagged, {"change": {"actions": actions}})) == [["owner", "team"], []]
	}
}

test_other_actions_are_not_judged if {
	every actions in [["no-op"], ["delete"], ["forget"], ["read"]] {
		_verdict(object.union(_untagged, {"change": {"actions": actions}})) == [[], []]
	}
}

test_data_sources_are_not_judged if {
	_verdict(object.union(_untagged, {"mode": "data"})) == [[], []]
}

test_what_cannot_carry_tags_is_not_judged if {
	every item in [
		_created("aws_s3_bucket_policy", {"policy": "{}"}, {"id": true}),
		_created("google_compute_route", {"tags": null}, {}),
		_created("google_monitoring_notification_channel", {"labels": {"email_address": "a@example.com"}}, {}),
		_created("google_cloud_identity_group", {"labels": {}}, {}),
		_created("github_issue", {"labels": null}, {}),
		_created("cloudflare_dns_record", {"tags": null}, {}),
		_created("digitalocean_droplet", {"tags": ["web"]}, {"tags": [false]}),
	] {
		_verdict(item) == [[], []]
	}
}

test_azure_tags if {
	_verdict(_created("azurerm_resource_group", {"tags": null}, {})) == [["owner", "team"], []]
	_verdict(_created("azurerm_resource_group", {"tags": _complete}, {"tags": {}})) == [[], []]
}

test_google_labels_and_default_labels_count_but_not_its_tags if {
	after := {"tags": _complete, "labels": null, "terraform_labels": {"team": "web"}}
	_verdict(_created("google_project", after, {})) == [["owner"], []]
}

test_labels_do_not_stand_in_for_tags if {
	_verdict(_created("aws_eks_node_group", {"tags": null, "labels": _complete}, {})) == [["owner", "team"], []]
}

test_a_map_of_tags_is_judged_whatever_the_provider if {
	_verdict(_created("alicloud_vpc", {"tags": {"team": "web"}}, {})) == [["owner"], []]
}

test_a_cluster_has_resource_labels if {
	_verdict(_created("google_container_cluster", {"resource_labels": null}, {})) == [["owner", "team"], []]
	after := {"resource_labels": {"owner": "shop"}, "terraform_labels": _complete}
	_verdict(_created("google_container_cluster", after, {})) == [[], []]
}

_sql(after, unknown) := _created("google_sql_database_instance", {"settings": [after]}, {"settings": [unknown]})

test_cloud_sql_has_labels_in_its_settings if {
	_verdict(_sql({"user_labels": _complete}, {})) == [[], []]
	_verdict(_sql({"user_labels": {}}, {"user_labels": {"owner": true}})) == [["team"], ["owner"]]
	_verdict(_sql({}, {"user_labels": true})) == [[], ["owner", "team"]]
}

test_cloud_sql_labels_that_are_left_out_are_missing if {
	plan := fixture.creating("google_sql_database_instance", {"settings": [{}]}, {"settings": [{"user_labels": true}]})
	some result in _results(fixture.written_as(plan, {"settings": [{}]}), {"required_tags": ["owner"]}).deny
	result.attribute == "settings"
	contains(result.msg, "the entry's `settings.user_labels`, which `common_tags` do not reach")
}

test_the_fix_names_common_tags_only_where_they_reach if {
	every type, fix in {
		"google_project": "Set each in `common_tags`, or in the entry's `labels`.",
		"hcloud_server": "Set each in the entry's `labels`, which `common_tags` do not reach.",
	} {
		some result in _results_for([_created(type, {"labels": null}, {})]).deny
		endswith(result.msg, fix)
	}
}

test_a_setting_of_the_wrong_shape_says_what_to_write if {
	every setting in ["owner", {"owner": true}, [1], [""]] {
		some result in _results({"resource_changes": [_untagged]}, {"required_tags": setting}).deny
		contains(result.msg, "`required_tags: [owner, cost_centre]`")
	}
}
