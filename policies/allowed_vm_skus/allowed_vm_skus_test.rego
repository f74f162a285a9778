package allowed_vm_skus_test

import data.allowed_vm_skus
import data.lib.fixture_test as fixture

_setting := ["t3.micro", "m7g.*", "Standard_D2s_v5", "e2-small"]

_verdict_under(setting, plan) := fixture.verdict(deny, warn) if {
	deny := allowed_vm_skus.deny with input as plan with data.yiac.policy as {"allowed_vm_skus": setting}
	warn := allowed_vm_skus.warn with input as plan with data.yiac.policy as {"allowed_vm_skus": setting}
}

_verdict(plan) := _verdict_under(_setting, plan)

_instance(size) := fixture.known("aws_instance", {"instance_type": size})

test_the_result_names_the_size_and_the_choices if {
	deny := allowed_vm_skus.deny with input as _instance("c5.metal") with data.yiac.policy.allowed_vm_skus as ["t3.*"]
	deny == {{
		"address": "aws_instance.this",
		"attribute": "instance_type",
		"msg": concat(" ", [
			"`instance_type` is `c5.metal`, which is not an allowed size.",
			"Use one of `t3.*`, or add it to `policy.allowed_vm_skus`.",
		]),
	}}
}

test_sizes_match_whole_in_any_case_with_only_star_as_a_wildcard if {
	every size in ["t3.micro", "m7g.large", "standard_d2s_v5", "zones/europe-west1-b/machineTypes/e2-small"] {
		_verdict(_instance(size)) == "quiet"
	}
	every size in ["t3xmicro", "t3.micro2", "m7gd.large"] {
		_verdict(_instance(size)) == "fires"
	}
	_verdict_under(["a(b"], _instance("a(b")) == "quiet"
}

test_sizes_in_lists_and_blocks if {
	_verdict(fixture.known("aws_eks_node_group", {"instance_types": ["t3.micro", "c5.metal"]})) == "fires"
	_verdict(fixture.known("azurerm_linux_virtual_machine_scale_set", {"sku": "Standard_M8"})) == "fires"
	pools := [{"node_config": [{"machine_type": "e2-small"}]}, {"node_config": [{"machine_type": "n2-standard-8"}]}]
	_verdict(fixture.known("google_container_cluster", {"node_pool": pools})) == "fires"
	mixed := [{"launch_template": [{"override": [{"instance_type": "c5.metal"}]}]}]
	_verdict(fixture.known("aws_autoscaling_group", {"mixed_instances_policy": mixed})) == "fires"
}

test_an_absent_size_is_judged_by_its_default if {
	plan := fixture.left_out("aws_eks_node_group", {"launch_template": []}, {"instance_types": true})
	_verdict(plan) == "fires"
	_verdict_under(["t3.medium"], plan) == "quiet"
}

test_a_size_from_a_template_is_left_to_the_template if {
	_verdict(fixture.left_out("aws_instance", {}, {"instance_type": true})) == "quiet"
	_verdict(fixture.left_out("aws_eks_node_group", {"launch_template": [{}]}, {"instance_types": true})) == "quiet"
}

test_a_size_that_the_cloud_chooses_is_unchecked if {
	_verdict(fixture.left_out("azurerm_kubernetes_cluster_node_pool", {}, {"vm_size": true})) == "unchecked"
	_verdict(fixture.known("aws_launch_template", {"instance_requirements": [{}]})) == "unchecked"
	limited := [{"allowed_instance_types": ["m7g.*"]}]
	_verdict(fixture.known("aws_launch_template", {"instance_requirements": limited})) == "quiet"
}

test_an_unknown_size_is_unchecked if {
	_verdict(fixture.creating("aws_instance", {}, {"instance_type": true})) == "unchecked"
}

test_silent_without_a_list if {
	_verdict_under(null, _instance("c5.metal")) == "quiet"
	_verdict_under([], _instance("c5.metal")) == "quiet"
}

test_a_setting_of_the_wrong_shape_is_denied if {
	every setting in ["t3.micro", {"aws": ["t3.micro"]}, [3], false] {
		_verdict_under(setting, {}) == "fires"
	}
}
