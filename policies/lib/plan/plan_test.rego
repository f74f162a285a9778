package lib.plan_test

import data.lib.fixture_test as fixture
import data.lib.plan

_in_module := object.union(fixture.change("aws_instance", ["create"], {}, {"ami": true}), {
	"address": `module.vm["a.b"].aws_instance.this[0]`,
	"module_address": `module.vm["a.b"]`,
})

_given(document, path) := found if {
	found := plan.given(plan.writes("aws_instance")[0], path) with input as document
}

_through_module(expression, arguments) := _given(
	{"resource_changes": [_in_module], "configuration": {"root_module": {"module_calls": {"vm": {
		"expressions": arguments,
		"module": {"resources": [{"address": "aws_instance.this", "expressions": {"ami": expression}}]},
	}}}}},
	["ami"],
)

test_values_keep_false_and_mark_each_unknown if {
	block := {"known": {"a": false, "b": "", "c": ["x", null, null]}, "unknown": {"c": [false, true, false]}}
	[plan.values(block, name) | some name in ["a", "b", "c", "d"]] == [[false], [], ["x", "(unknown)"], []]
}

test_what_is_inside_an_unknown_block_is_unknown if {
	block := {"known": {}, "unknown": {"a": true}}
	plan.values_at(block, ["a", "x", "y"]) == ["(unknown)"]
}

test_a_variable_that_the_caller_leaves_out_or_writes_plainly_is_left_out if {
	_through_module({"references": ["var.image"]}, {}) == []
	_through_module({"references": ["var.image.id", "var.image"]}, {"image": {"constant_value": {}}}) == []
}

test_anything_else_that_flows_in_is_unknown if {
	_through_module({"references": ["var.image"]}, {"image": {"references": ["aws_ami.a.id"]}}) == ["(unknown)"]
	_through_module({"references": ["local.image"]}, {}) == ["(unknown)"]
	_through_module({}, {}) == ["(unknown)"]
}

test_an_unknown_in_a_dynamic_block_was_not_left_out if {
	document := fixture.creating("aws_instance", {"a": [{"b": [{}]}]}, {"a": [{"b": [{"c": true}]}]})
	_given(fixture.written_as(document, {"a": [{"b": [{}]}]}), ["a", "b", "c"]) == []
	_given(fixture.written_as(document, {"a": [{}]}), ["a", "b", "c"]) == ["(unknown)"]
	_given(fixture.written_as(document, {}), ["a", "b", "c"]) == ["(unknown)"]
}
