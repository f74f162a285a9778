# METADATA
# title: Network security
# description: No firewall rule lets the internet reach an admin or database port.
package network_security

import data.lib.network
import data.lib.plan
import data.lib.result

# METADATA
# description: Rules that open a guarded port to the world.
# entrypoint: true
deny := result.denials(_findings)

# METADATA
# description: Rules that might, depending on a value that the plan does not show.
# entrypoint: true
warn := result.warnings(_findings, "Confirm that it opens no admin or database port to the internet.")

_services := {
	22: "SSH", 23: "Telnet", 135: "RPC", 445: "SMB", 3389: "RDP", 5900: "VNC", 5985: "WinRM", 5986: "WinRM",
	2375: "Docker", 2376: "Docker", 2379: "etcd", 10250: "kubelet",
	1433: "SQL Server", 1434: "SQL Server", 1521: "Oracle", 3306: "MySQL", 5432: "PostgreSQL", 5439: "Redshift",
	5984: "CouchDB", 6379: "Redis", 6380: "Redis", 9042: "Cassandra", 9200: "Elasticsearch", 9300: "Elasticsearch",
	11211: "Memcached", 26257: "CockroachDB", 27017: "MongoDB",
}

_udp_ports := {1434, 3389, 11211}

# Each cloud's rules take one form. `sources` holds only those that may be the world, as pairs of argument and value;
# `traffic` is pairs of protocol and port range; `switches` are the other values that make it an inbound allow rule.
_findings contains result.finding(rule.resource, [argument], evidence, msg) if {
	some rule in _rules
	some [argument, source] in rule.sources
	some [protocol, ranges] in rule.traffic
	some [shown, ports] in _exposures(protocol, ranges)
	evidence := array.concat(rule.switches, [source, protocol, shown])
	msg := sprintf(
		"`%s` opens %s to the internet (`%s`). Allow only your own address ranges, or use a bastion or private endpoint.",
		[argument, _named(ports), source],
	)
}

_named(ports) := concat(", ", names) if {
	count(ports) <= 4
	names := [sprintf("%s (%d)", [_services[port], port]) | some port in sort(ports)]
} else := sprintf("%d admin and database ports", [count(ports)])

# The guarded ports that are certainly in the ranges, and those that an unknown range might add.
_exposures(protocol, ranges) := [exposure |
	guarded := _guarded(protocol)
	spans := [span | some range in ranges; some text in split(range, ","); span := _span(trim_space(text))]
	some exposure in [
		["known", {port | some [low, high] in spans; some port in guarded; low <= port; port <= high}],
		["(unknown)", {port | some range in ranges; plan.is_unknown(range); some port in guarded}],
	]
	count(exposure[1]) > 0
]

_guarded(protocol) := object.keys(_services) if {
	protocol in {"tcp", "6", "-1", "all", "*", "any", "(unknown)"}
} else := _udp_ports if {
	protocol in {"udp", "17"}
}

_span(text) := [0, 65535] if {
	text in {"*", "any", "all"}
} else := [to_number(bounds[0][1]), to_number(bounds[0][1])] if {
	bounds := regex.find_all_string_submatch_n(`^0*([0-9]+)$`, text, 1)
	bounds != []
} else := [to_number(bounds[0][1]), to_number(bounds[0][2])] if {
	bounds := regex.find_all_string_submatch_n(`^0*([0-9]+) *- *0*([0-9]+)$`, text, 1)
	bounds != []
}

# `inline` is the argument that holds the rule, if it is not a resource of its own.
_open_sources(block, names, inline) := [[array.concat(inline, [name])[0], source] |
	some name in names
	some source in plan.values(block, name)
	_may_be_world(source)
]

_may_be_world(source) if {
	network.is_world(source)
} else if {
	plan.is_unknown(source)
}

_may_be(word, wanted) if word in {wanted, "(unknown)"}

# Groups that take their rules from other resources have an unknown list of their own, and later an echo of them.
_inline(resource, name) := [] if {
	resource.unknown[name] == true
	plan.is_left_out(resource, [name])
} else := [] if {
	plan.is_echo(resource, name)
} else := plan.blocks(resource, name)

_ranges(block, names) := [lower(sprintf("%v", [range])) | some name in names; some range in plan.values(block, name)]

_rules contains _aws_rule(resource, block, "protocol", sources, []) if {
	some type in ["aws_security_group", "aws_default_security_group"]
	some resource in plan.writes(type)
	some block in _inline(resource, "ingress")
	sources := _open_sources(block, ["cidr_blocks", "ipv6_cidr_blocks"], ["ingress"])
	sources != []
}

_rules contains _aws_rule(resource, resource, "protocol", sources, [direction]) if {
	some resource in plan.writes("aws_security_group_rule")
	sources := _open_sources(resource, ["cidr_blocks", "ipv6_cidr_blocks"], [])
	sources != []
	direction := plan.word(resource, "type", "ingress")
	_may_be(direction, "ingress")
}

_rules contains _aws_rule(resource, resource, "ip_protocol", sources, []) if {
	some resource in plan.writes("aws_vpc_security_group_ingress_rule")
	sources := _open_sources(resource, ["cidr_ipv4", "cidr_ipv6"], [])
	sources != []
}

_rules contains rule if {
	some resource in plan.writes("azurerm_network_security_group")
	some block in _inline(resource, "security_rule")
	rule := _azure_rule(resource, block, ["security_rule"])
}

_rules contains rule if {
	some resource in plan.writes("azurerm_network_security_rule")
	rule := _azure_rule(resource, resource, [])
}

_rules contains {"resource": resource, "sources": sources, "traffic": traffic, "switches": [direction, disabled]} if {
	some resource in plan.writes("google_compute_firewall")
	sources := _google_sources(resource)
	sources != []
	direction := lower(array.concat(plan.given(resource, ["direction"]), ["ingress"])[0])
	_may_be(direction, "ingress")
	disabled := plan.word(resource, "disabled", "false")
	_may_be(disabled, "false")
	traffic := [_google_traffic(block, "protocol") | some block in plan.blocks(resource, "allow")]
}

_rules contains rule if {
	some type in plan.written_types(`^google_compute_.*firewall_policy_rule$`)
	some resource in plan.writes(type)
	some rule in _google_policy_rules(resource, resource, "match", "layer4_configs")
}

_rules contains rule if {
	some type in plan.written_types(`^google_compute_.*firewall_policy_with_rules$`)
	some resource in plan.writes(type)
	some block in plan.blocks(resource, "rule")
	some rule in _google_policy_rules(resource, block, "rule", "layer4_config")
}

_aws_rule(resource, block, protocol_argument, sources, switches) := rule if {
	protocol := plan.word(block, protocol_argument, "-1")
	range := _aws_range(protocol, plan.word(block, "from_port", "-1"), plan.word(block, "to_port", "-1"))
	rule := {"resource": resource, "sources": sources, "traffic": [[protocol, [range]]], "switches": switches}
}

# With every protocol, AWS ignores the ports.
_aws_range(protocol, low, high) := "*" if {
	protocol in {"-1", "all", "(unknown)"}
} else := "(unknown)" if {
	some bound in [low, high]
	plan.is_unknown(bound)
} else := "*" if {
	low == "-1"
} else := concat("-", [low, high])

_azure_rule(resource, block, inline) := rule if {
	sources := _open_sources(block, ["source_address_prefix", "source_address_prefixes"], inline)
	sources != []
	direction := plan.word(block, "direction", "inbound")
	_may_be(direction, "inbound")
	access := plan.word(block, "access", "allow")
	_may_be(access, "allow")
	ranges := _ranges(block, ["destination_port_range", "destination_port_ranges"])
	traffic := [[plan.word(block, "protocol", "*"), ranges]]
	rule := {"resource": resource, "sources": sources, "traffic": traffic, "switches": [direction, access]}
}

# A rule that names no source admits every address.
_google_sources(resource) := [["source_ranges", "0.0.0.0/0"]] if {
	every name in ["source_ranges", "source_tags", "source_service_accounts"] {
		plan.values(resource, name) == []
	}
} else := _open_sources(resource, ["source_ranges"], [])

_google_policy_rules(resource, block, argument, layer) := [rule |
	direction := plan.word(block, "direction", "ingress")
	_may_be(direction, "ingress")
	action := plan.word(block, "action", "allow")
	_may_be(action, "allow")
	disabled := plan.word(block, "disabled", "false")
	_may_be(disabled, "false")
	some match in plan.blocks(block, "match")
	not plan.word(match, "src_network_context", "") in {"non_internet", "vpc_networks", "intra_vpc"}
	rule := {
		"resource": resource,
		"sources": _open_sources(match, ["src_ip_ranges"], [argument]),
		"traffic": [_google_traffic(it, "ip_protocol") | some it in plan.blocks(match, layer)],
		"switches": [direction, action, disabled],
	}
]

_google_traffic(block, protocol_argument) := [plan.word(block, protocol_argument, "all"), ["*"]] if {
	plan.values(block, "ports") == []
} else := [plan.word(block, protocol_argument, "all"), _ranges(block, ["ports"])]
