package network_security_test

import data.lib.fixture_test as fixture
import data.network_security

_verdict(plan) := fixture.verdict(deny, warn) if {
	deny := network_security.deny with input as plan
	warn := network_security.warn with input as plan
}

_ssh := {"type": "ingress", "protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["0.0.0.0/0"]}

_rdp := {
	"direction": "Inbound", "access": "Allow", "protocol": "Tcp",
	"source_address_prefix": "Internet", "destination_port_range": "3389",
}

_open := {"direction": "INGRESS", "source_ranges": ["0.0.0.0/0"], "allow": [{"protocol": "tcp", "ports": ["22"]}]}

_aws(changed) := _verdict(fixture.known("aws_security_group_rule", object.union(_ssh, changed)))

_azure(changed) := _verdict(fixture.known("azurerm_network_security_rule", object.union(_rdp, changed)))

_google(changed) := _verdict(fixture.known("google_compute_firewall", object.union(_open, changed)))

test_the_result_names_the_port_the_source_and_the_fix if {
	deny := network_security.deny with input as fixture.known("aws_security_group_rule", _ssh)
	deny == {{
		"address": "aws_security_group_rule.this",
		"attribute": "cidr_blocks",
		"msg": concat(" ", [
			"`cidr_blocks` opens SSH (22) to the internet (`0.0.0.0/0`).",
			"Allow only your own address ranges, or use a bastion or private endpoint.",
		]),
	}}
}

test_every_spelling_of_the_world if {
	every source in ["*", "Any", "internet", "0.0.0.0/0", "128.0.0.0/1", "8.0.0.0/7", "::/0", "8000::/1", "2000::/3"] {
		_azure({"source_address_prefix": source}) == "fires"
	}
}

test_narrow_and_private_sources_pass if {
	every source in ["10.0.0.0/8", "203.0.113.7", "0.0.0.0/32", "fc00::/7", "2001:db8::/32", "VirtualNetwork", "", null] {
		_azure({"source_address_prefix": source}) == "quiet"
	}
}

test_every_spelling_of_a_port if {
	every ports in ["*", "22", "022", "20-22", "22-23", "0-65535", "80, 22", "80,5000-6000"] {
		_azure({"destination_port_range": ports}) == "fires"
	}
	_azure({"destination_port_range": "", "destination_port_ranges": ["80", "1433"]}) == "fires"
}

test_other_ports_pass if {
	every ports in ["443", "24-80", "80,443", "65200-65535", "nonsense", null] {
		_azure({"destination_port_range": ports}) == "quiet"
	}
}

test_protocols if {
	_aws({"protocol": "6"}) == "fires"
	_aws({"protocol": "-1", "from_port": 0, "to_port": 0}) == "fires"
	_aws({"protocol": "all", "from_port": 443, "to_port": 443}) == "fires"
	_aws({"protocol": "udp", "from_port": 3389, "to_port": 3389}) == "fires"
	_aws({"protocol": "udp"}) == "quiet"
	_aws({"protocol": "icmp", "from_port": -1, "to_port": -1}) == "quiet"
	_azure({"protocol": "*"}) == "fires"
}

test_egress_deny_and_disabled_rules_pass if {
	_aws({"type": "egress"}) == "quiet"
	_azure({"direction": "Outbound"}) == "quiet"
	_azure({"access": "Deny"}) == "quiet"
	_google({"direction": "EGRESS"}) == "quiet"
	_google({"disabled": true}) == "quiet"
	_google({"allow": [], "deny": [{"protocol": "all"}]}) == "quiet"
}

test_inline_rules if {
	_verdict(fixture.known("aws_default_security_group", {"ingress": [_ssh]})) == "fires"
	_verdict(fixture.known("aws_security_group", {"ingress": [], "egress": [_ssh]})) == "quiet"
	_verdict(fixture.known("azurerm_network_security_group", {"security_rule": [_rdp]})) == "fires"
}

test_google_reads_absent_as_all if {
	_google({"allow": [{"protocol": "tcp", "ports": []}]}) == "fires"
	_google({"source_ranges": null}) == "fires"
	_google({"source_ranges": null, "source_tags": ["web"]}) == "quiet"
	_verdict(fixture.left_out("google_compute_firewall", _open, {"direction": true})) == "fires"
}

test_google_firewall_policies if {
	match := {"src_ip_ranges": ["0.0.0.0/0"], "layer4_configs": [{"ip_protocol": "all"}]}
	_verdict(fixture.known("google_compute_firewall_policy_rule", {"action": "allow", "match": [match]})) == "fires"
	_verdict(fixture.known("google_compute_firewall_policy_rule", {"action": "deny", "match": [match]})) == "quiet"
	inside := object.union(match, {"src_network_context": "INTRA_VPC"})
	_verdict(fixture.known("google_compute_firewall_policy_rule", {"action": "allow", "match": [inside]})) == "quiet"
}

test_each_unknown_part_is_unchecked if {
	every name in ["type", "protocol", "from_port", "to_port", "cidr_blocks"] {
		_verdict(fixture.creating("aws_security_group_rule", object.remove(_ssh, [name]), {name: true})) == "unchecked"
	}
	_verdict(fixture.creating("google_compute_firewall", {}, {"allow": true})) == "unchecked"
}

test_an_unknown_part_that_cannot_matter_is_quiet if {
	_aws({"cidr_blocks": ["(unknown)"], "from_port": 443, "to_port": 443}) == "quiet"
	_aws({"cidr_blocks": ["10.0.0.0/8"], "protocol": "(unknown)"}) == "quiet"
}

test_an_unknown_part_excuses_no_other if {
	_aws({"cidr_blocks": ["(unknown)", "0.0.0.0/0"]}) == "fires"
	_azure({"destination_port_ranges": ["(unknown)"]}) == "fires"
}

test_a_group_without_rules_is_quiet_but_unknown_rules_are_not if {
	plan := fixture.creating("aws_security_group", {}, {"ingress": true})
	_verdict(fixture.written_as(plan, {})) == "quiet"
	_verdict(fixture.written_as(plan, {"ingress": {"references": ["local.rules"]}})) == "unchecked"
}

test_only_writes_are_judged if {
	plan := fixture.known("aws_security_group_rule", _ssh)
	_verdict(fixture.acting(plan, ["update"])) == "fires"
	_verdict(fixture.acting(plan, ["delete", "create"])) == "fires"
	_verdict(fixture.acting(plan, ["no-op"])) == "quiet"
	_verdict(fixture.acting(plan, ["delete"])) == "quiet"
	_verdict({}) == "quiet"
}

test_an_update_is_not_judged_by_the_old_state_of_separate_rules if {
	_verdict(fixture.echoing("aws_security_group", {"ingress": [_ssh]})) == "quiet"
	_verdict(fixture.echoing("azurerm_network_security_group", {"security_rule": [_rdp]})) == "quiet"
}

test_an_update_is_judged_by_rules_that_are_or_may_be_its_own if {
	open := {"ingress": [_ssh]}
	plan := fixture.updating("aws_security_group", open, open)
	_verdict(plan) == "fires"
	_verdict(fixture.written_as(plan, {"ingress": {"constant_value": [_ssh]}})) == "fires"
	_verdict(fixture.written_as(fixture.acting(plan, ["delete", "create"]), {})) == "fires"
	_verdict(fixture.written_as(fixture.updating("aws_security_group", {"ingress": []}, open), {})) == "fires"
}
