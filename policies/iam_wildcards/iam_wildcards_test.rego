package iam_wildcards_test

import data.iam_wildcards
import data.lib.fixture_test as fixture

_verdict(plan) := fixture.verdict(deny, warn) if {
	deny := iam_wildcards.deny with input as plan
	warn := iam_wildcards.warn with input as plan
}

_document(statement) := json.marshal({"Statement": [object.union({"Effect": "Allow"}, statement)]})

_permits(statement) := _verdict(fixture.known("aws_iam_policy", {"policy": _document(statement)}))

_trusts(statement) := _verdict(fixture.known("aws_iam_role", {"assume_role_policy": _document(statement)}))

_anyone_if(operator, key, value) := _trusts({"Principal": "*", "Condition": {operator: {key: value}}})

_role(permission) := _verdict(fixture.known("azurerm_role_definition", {"permissions": [permission]}))

_grant(role, member) := _verdict(fixture.known("google_project_iam_member", {"role": role, "member": member}))

test_the_result_names_the_wildcards_and_the_fix if {
	plan := fixture.known("aws_iam_policy", {"policy": _document({"Action": "*", "Resource": "*"})})
	deny := iam_wildcards.deny with input as plan
	deny == {{
		"address": "aws_iam_policy.this",
		"attribute": "policy",
		"msg": "`policy` allows `*` on `*`. List the actions and resources that are needed.",
	}}
}

test_everything_however_it_is_spelt if {
	_permits({"Action": ["s3:GetObject", "*:*"], "Resource": ["*"]}) == "fires"
	_permits({"NotAction": "iam:*", "Resource": "*"}) == "fires"
	_permits({"Action": "*", "NotResource": "arn:aws:s3:::state"}) == "fires"
}

test_one_wildcard_or_a_denial_passes if {
	_permits({"Action": "ec2:Describe*", "Resource": "*"}) == "quiet"
	_permits({"Action": "*", "Resource": "arn:aws:s3:::logs"}) == "quiet"
	_permits({"Effect": "Deny", "Action": "*", "Resource": "*"}) == "quiet"
}

test_trust_of_any_principal if {
	_trusts({"Principal": "*"}) == "fires"
	_trusts({"Principal": {"AWS": ["123456789012", "*"]}}) == "fires"
	_trusts({"NotPrincipal": {"AWS": "123456789012"}}) == "fires"
	_trusts({"Principal": {"Service": "ec2.amazonaws.com"}}) == "quiet"
}

test_a_condition_that_names_the_callers_passes if {
	_anyone_if("StringEquals", "aws:PrincipalOrgID", "o-abc") == "quiet"
	_anyone_if("ArnLike", "AWS:SourceArn", ["arn:aws:sns:*:123456789012:*"]) == "quiet"
	_anyone_if("ArnLike", "aws:SourceArn", "arn:aws:s3:::logs") == "quiet"
	_anyone_if("ArnLike", "aws:SourceArn", "arn:aws:s3:*:*:acme-logs") == "quiet"
}

test_a_condition_that_lets_strangers_through_does_not if {
	_anyone_if("Bool", "aws:SecureTransport", true) == "fires"
	_anyone_if("StringNotEquals", "aws:PrincipalOrgID", "o-abc") == "fires"
	_anyone_if("StringEqualsIfExists", "aws:PrincipalOrgID", "o-abc") == "fires"
	_anyone_if("StringLike", "aws:PrincipalAccount", ["123456789012", "*"]) == "fires"
	_anyone_if("ArnLike", "aws:PrincipalArn", "arn:aws:iam::*:role/deploy") == "fires"
	_anyone_if("ArnLike", "aws:SourceArn", "arn:aws:s3:::*") == "fires"
	_anyone_if("ArnLike", "aws:SourceArn", "arn:aws:s3:*:*:*") == "fires"
	_anyone_if("ArnLike", "aws:SourceArn", "arn:aws:s3:*:*:acme-*") == "fires"
	_anyone_if("ArnLike", "aws:SourceArn", "arn:aws:s3:*:*:accesspoint/logs") == "fires"
	_anyone_if("ArnLike", "aws:SourceArn", "arn:aws:sns:*:*:acme-logs") == "fires"
	_anyone_if("IpAddress", "aws:SourceIp", "0.0.0.0/0") == "fires"
}

test_azure_roles if {
	_role({"actions": ["*"], "not_actions": ["Microsoft.Authorization/*"]}) == "fires"
	_role({"actions": null, "data_actions": ["*"]}) == "fires"
	_role({"actions": ["*/read", "Microsoft.Compute/*"]}) == "quiet"
}

test_google_grants if {
	_grant("roles/owner", "group:a@example.com") == "fires"
	_grant("roles/viewer", "group:a@example.com") == "fires"
	_grant("roles/run.invoker", "allAuthenticatedUsers") == "fires"
	_grant("roles/storage.admin", "group:a@example.com") == "quiet"
	document := json.marshal({"bindings": [{"role": "roles/editor", "members": []}]})
	_verdict(fixture.known("google_project_iam_policy", {"policy_data": document})) == "fires"
}

test_absent_documents_pass if {
	_verdict(fixture.left_out("aws_kms_key", {}, {"policy": true})) == "quiet"
	_verdict(fixture.known("aws_iam_role", {"inline_policy": [{"policy": ""}]})) == "quiet"
	_permits({}) == "quiet"
}

test_what_cannot_be_read_is_unchecked if {
	_verdict(fixture.creating("aws_iam_policy", {}, {"policy": true})) == "unchecked"
	_verdict(fixture.known("aws_iam_policy", {"policy": "{"})) == "unchecked"
	_verdict(fixture.creating("google_project_iam_policy", {}, {"policy_data": true})) == "unchecked"
}

test_an_update_is_not_judged_by_the_old_state_of_separate_policies if {
	role := fixture.echoing("aws_iam_role", {"inline_policy": [{"policy": _document({"Action": "*", "Resource": "*"})}]})
	_verdict(role) == "quiet"
	_verdict(fixture.written_as(role, {"inline_policy": [{}]})) == "fires"
	_verdict(fixture.echoing("aws_sqs_queue", {"policy": _document({"Principal": "*"})})) == "quiet"
}

test_a_function_that_anyone_may_call if {
	permission := "aws_lambda_permission"
	_verdict(fixture.known(permission, {"principal": "*", "source_arn": null})) == "fires"
	_verdict(fixture.known(permission, {"principal": "*", "principal_org_id": "o-a1b2c3d4e5"})) == "quiet"
	_verdict(fixture.known(permission, {"principal": "sns.amazonaws.com"})) == "quiet"
	_verdict(fixture.creating(permission, {"principal": "*"}, {"source_arn": true})) == "quiet"
	_verdict(fixture.creating(permission, {}, {"principal": true})) == "unchecked"
}

test_kubernetes_roles_for_everyone if {
	every type in ["kubernetes_role_binding_v1", "kubernetes_cluster_role_binding"] {
		_verdict(fixture.known(type, {"subject": [{"name": "developers"}, {"name": "system:authenticated"}]})) == "fires"
		_verdict(fixture.known(type, {"subject": [{"name": "developers"}]})) == "quiet"
		_verdict(fixture.creating(type, {"subject": [{}]}, {"subject": [{"name": true}]})) == "unchecked"
	}
}
