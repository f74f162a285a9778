package iam_wildcards_test

import data.iam_wildcards
import data.lib.fixture_test as fixture

_allows(action, resource) := _permits({"Action": action, "Resource": resource})

test_the_power_to_grant_is_an_administrator if {
	every action in ["iam:*", "IAM:*", "i*", "iam:Put*", "iam:*Policy", "iam:AttachRolePolic?", "sso:*"] {
		_allows(action, "*") == "fires"
	}
	every resource in ["arn:*", "arn:aws:iam::*:*", "arn:aws:iam::123456789012:role/*", "arn:aws:iam::123456789012:*"] {
		_allows("iam:AttachRolePolicy", resource) == "fires"
		_allows("*", resource) == "fires"
	}
	_permits({"Action": "iam:*", "NotResource": "arn:aws:iam::123456789012:role/admin"}) == "fires"
}

test_less_than_that_is_not if {
	_allows(["iam:Get*", "iam:List*", "iam:PassRole", "s3:*"], "*") == "quiet"
	_allows("iam:*", "arn:aws:iam::123456789012:role/app-*") == "quiet"
	_allows("iam:CreateAccessKey", "arn:aws:iam::*:user/${aws:username}") == "quiet"
	_allows("iam:PutUserPolicy", "arn:aws:iam::123456789012:role/*") == "quiet"
	_allows("*", "arn:aws:s3:::*") == "quiet"
	_permits({"Effect": "Deny", "Action": "iam:*", "Resource": "*"}) == "quiet"
}

test_a_condition_must_really_confine_it if {
	statement := {"Action": "iam:PutRolePolicy", "Resource": "*"}
	[_permits(object.union(statement, {"Condition": {operator: {key: value}}})) | some [operator, key, value] in [
		["StringEquals", "iam:PermissionsBoundary", "arn:aws:iam::123456789012:policy/cap"],
		["StringEqualsIfExists", "iam:PermissionsBoundary", "arn:aws:iam::123456789012:policy/cap"],
		["ArnLike", "iam:PermissionsBoundary", "*"],
		["StringEquals", "aws:RequestedRegion", "us-east-1"],
	]] == ["quiet", "fires", "fires", "fires"]
}

test_custom_roles_that_grant_roles if {
	_role({"actions": ["Microsoft.Authorization/*"]}) == "fires"
	_role({"actions": ["*/write"]}) == "fires"
	_role({"actions": ["*/write"], "not_actions": ["Microsoft.Authorization/*/Write"]}) == "quiet"
	_role({"actions": ["Microsoft.Authorization/*/read"]}) == "quiet"
	[_verdict(fixture.known("google_project_iam_custom_role", {"permissions": [it]})) | some it in [
		"resourcemanager.projects.setIamPolicy",
		"resourcemanager.projects.getIamPolicy",
	]] == ["fires", "quiet"]
}

_cap := {"name": "cap", "policy": _document({"Action": "*", "Resource": "*"})}

_cap_arn := "arn:aws:iam::123456789012:policy/cap"

_beside(others) := _verdict({"resource_changes": array.concat(
	[fixture.change("aws_iam_policy", ["create"], _cap, {"arn": true})],
	[fixture.change(type, ["no-op"], after, {}) | some type, after in others],
)})

_used_by(uses) := _verdict(object.union(fixture.known("aws_iam_policy", _cap), {"configuration": configuration})) if {
	configuration := {"root_module": {"resources": [{"address": "a.b", "type": type, "expressions": expressions} |
		some [type, argument, reference] in uses
		expressions := {argument: {"references": [reference]}}
	]}}
}

test_a_boundary_passes_until_it_is_attached if {
	role := {"aws_iam_role": {"permissions_boundary": _cap_arn}}
	_beside(role) == "quiet"
	_beside({"aws_iam_role": {"permissions_boundary": "arn:aws:iam::aws:policy/cap"}}) == "fires"
	_beside(object.union(role, {"aws_iam_user_policy_attachment": {"policy_arn": _cap_arn}})) == "fires"
}

test_a_new_boundary_is_known_by_its_references if {
	bounded := ["aws_iam_role", "permissions_boundary", "aws_iam_policy.this"]
	_used_by([bounded]) == "quiet"
	_used_by([bounded, ["aws_iam_role_policy", "policy", "aws_iam_policy.this"]]) == "quiet"
	_used_by([bounded, ["aws_iam_role_policy_attachment", "policy_arn", "aws_iam_policy.other"]]) == "quiet"
	_used_by([bounded, ["aws_iam_role_policy_attachment", "policy_arn", "aws_iam_policy.this"]]) == "fires"
	_used_by([bounded, ["aws_iam_role_policy_attachment", "policy_arn", "local.arn"]]) == "fires"
	_used_by([["aws_iam_role", "permissions_boundary", "local.arn"]]) == "fires"
}

test_a_boundary_that_a_module_exports if {
	item := object.union(fixture.change("aws_iam_policy", ["create"], _cap, {}), {
		"address": "module.cap.aws_iam_policy.this",
		"module_address": "module.cap",
	})
	exporting := {"module": {"outputs": {"arn": {"expression": {"references": ["aws_iam_policy.this"]}}}}}
	[_verdict({"resource_changes": [item], "configuration": {"root_module": {"module_calls": calls}}}) |
		some argument in ["permissions_boundary", "policy_arns"]
		calls := {"cap": exporting, "role": {"expressions": {argument: {"references": ["module.cap.arn"]}}}}
	] == ["quiet", "fires"]
}

test_a_boundary_for_other_stacks_is_named_in_the_settings if {
	plan := fixture.known("aws_iam_policy", _cap)
	count(iam_wildcards.deny) == 0 with input as plan with data.yiac.policy.permissions_boundaries as ["cap"]
	count(iam_wildcards.deny) == 1 with input as plan with data.yiac.policy.permissions_boundaries as ["other"]
}

test_a_service_control_policy_grants_nothing if {
	_verdict(fixture.known("aws_organizations_policy", {"content": _cap.policy})) == "quiet"
}
