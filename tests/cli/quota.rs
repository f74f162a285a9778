//! Azure's quotas, against the local server.

use serde_json::{Value, json};
use yiac_test::{Sandbox, project};

use crate::{APP, app, client_secret, guid, subscriptions};

/// Plans the stack, and gives its quota findings as `ENTRY:LINE MESSAGE`.
#[track_caller]
fn findings(repo: &Sandbox) -> String {
    let stack = repo
        .yiac("plan --format json")
        .exits(0)
        .never_says("eyJ")
        .stack(APP);
    let line = |it: &Value| {
        assert_eq!(it["blocking"], false);
        format!(
            "{}:{} {}\n",
            it["label"].as_str().unwrap(),
            it["place"]["line"],
            it["message"].as_str().unwrap()
        )
    };
    stack["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["policy"] == "quota")
        .map(line)
        .collect()
}

#[test]
fn what_a_plan_adds_is_compared_with_each_subscriptions_quotas() {
    let group = format!("/subscriptions/{}/resourceGroups/main", guid("a"));
    let cluster = format!("{group}/providers/Microsoft.ContainerService/managedClusters/old");
    let mut repo = app(&format!(
        "\
x-group: &group {{resource_group: {{name: main, location: West Europe}}}}
x-subnet: &subnet {group}/providers/Microsoft.Network/virtualNetworks/main/subnets/a
x-machine: &machine {{<<: *group, subnet_id: *subnet, admin_password: !secret PASSWORD}}
azurerm_windows_virtual_machine:
  fits: {{<<: *machine, size: Standard_E2s_v5, account: lab}}
  odd: {{<<: *machine, size: Standard_Z1, account: lab}}
azurerm_kubernetes_cluster:
  new: {{<<: *group, default_node_pool: {{vm_size: Standard_D2s_v5, vnet_subnet_id: *subnet, max_count: 3}}}}
azurerm_kubernetes_cluster_node_pool:
  fixed: {{kubernetes_cluster_name: new, vnet_subnet_id: *subnet, vm_size: Standard_E4s_v5, node_count: 2}}
  spot: {{kubernetes_cluster_name: new, vnet_subnet_id: *subnet, vm_size: Standard_D2s_v5, max_count: 6, spot: {{}}}}
  grown: {{kubernetes_cluster_id: {cluster}, vnet_subnet_id: *subnet, vm_size: Standard_D4s_v5, max_count: 5}}
  resized: {{kubernetes_cluster_id: {cluster}, vnet_subnet_id: *subnet, vm_size: Standard_D8s_v5, node_count: 1}}
  kept: {{kubernetes_cluster_id: {cluster}, vnet_subnet_id: *subnet, vm_size: Standard_D4s_v5, max_count: 9}}
azurerm_public_ip:
  over: {{<<: *group}}
  denied: {{<<: *group, account: denied}}
  stalled: {{<<: *group, account: stalled}}
azurerm_storage_account:
  acmeover: {{<<: *group, account: lab}}
resource.azurerm_orchestrated_virtual_machine_scale_set:
  set:
    {{name: set, resource_group_name: main, location: northeurope, platform_fault_domain_count: 1, account: lab,
     sku_name: Standard_D2ds_v5, instances: 3}}
"
    ));
    let azure = repo.azure();
    repo.set("PASSWORD", "Hidden-Pa55word!");
    repo.settings(
        "lab/dev",
        &subscriptions(&[
            ("dev", "a"),
            ("lab", "b"),
            ("denied", "d"),
            ("stalled", "e"),
        ]),
    );
    repo.settings(APP, "gates: {stateful: advisory}");

    // Pools that exist: each one's size, its nodes now, and its autoscaler's maximum.
    let pools = [
        ("grown", "D4s", 2, Some(3)),
        ("resized", "D2s", 1, None),
        ("kept", "D4s", 1, Some(9)),
        ("gone", "D2s", 2, None),
    ];
    let mut resources = vec![
        json!({"id": cluster, "type": "cluster", "location": "northeurope", "properties": {}}),
    ];
    let mut in_state = Vec::new();
    for (name, size, count, most) in pools {
        let id = format!("{cluster}/agentPools/{name}");
        let properties = json!({"vmSize": format!("Standard_{size}_v5"), "count": count, "enableAutoScaling": most.is_some(), "maxCount": most});
        resources.push(json!({"id": id, "name": name, "type": "pool", "properties": properties}));
        let kind = "azurerm_kubernetes_cluster_node_pool";
        in_state.push(json!({
            "module": format!("module.{kind}__{name}"), "mode": "managed", "type": kind, "name": "this",
            "provider": "provider[\"registry.opentofu.org/hashicorp/azurerm\"]",
            "instances": [{"schema_version": 1, "attributes": {"id": id}}],
        }));
    }
    let state = json!({"version": 4, "serial": 1, "lineage": "a", "resources": in_state});
    repo.write(
        &format!("../state/lab/{APP}/terraform.tfstate"),
        state.to_string(),
    );
    let at = |subscription: &str, region: &str| format!("{}/{region}", guid(subscription));
    azure.seed(json!({
        "resources": resources,
        "quotas": {
            at("a", "westeurope"): {"cores": [4, 10], "standardDSv5Family": [4, 10], "lowPriorityCores": [0, 10], "PublicIPAddresses": [3, 3]},
            at("a", "northeurope"): {"standardDSv5Family": [18, 20]},
            at("b", "westeurope"): {"cores": [0, 2], "StorageAccounts": [250, 250]},
            at("b", "northeurope"): {"standardDDSv5Family": [0, 0]},
        },
        "denied": [format!("{}/providers/Microsoft.Network", guid("d"))],
        "stalled": [format!("{}/providers/Microsoft.Network", guid("e"))],
    }));
    let github = yiac_test::Service::github();
    repo.set("GITHUB_ACTIONS", "true");
    repo.set(
        "ACTIONS_ID_TOKEN_REQUEST_URL",
        format!("{}/_oidc?environment=", github.url),
    );
    repo.set("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "ghs_test");
    insta::assert_snapshot!(findings(&repo));
    for request in azure.all("requests") {
        let subscription = &request["path"].as_str().unwrap().split('/').nth(2).unwrap()[35..];
        assert_eq!(request["client_id"], guid(&format!("{subscription}1")));
    }
}

#[test]
fn a_laptop_asks_with_its_own_credentials_and_only_about_what_it_adds() {
    let mut repo =
        app("azurerm_public_ip: {a: {resource_group: {name: main, location: westeurope}}}");
    let azure = repo.azure();
    azure.seed(
        json!({"quotas": {format!("{}/westeurope", guid("a")): {"PublicIPAddresses": [3, 3]}}}),
    );
    repo.settings("lab/dev", &subscriptions(&[("dev", "a")]))
        .write(".env", client_secret());
    assert!(findings(&repo).contains("3 of 3 are in use"));

    let path = format!(
        "{}:{}",
        repo.beside("home").display(),
        repo.env["PATH"].display()
    );
    std::os::unix::fs::symlink(
        project().join("tests/services/az.py"),
        repo.beside("home/az"),
    )
    .unwrap();
    repo.set("PATH", path);
    repo.env.remove("ARM_USE_CLI");
    assert!(findings(repo.write(".env", "")).contains("3 of 3 are in use"));

    assert_eq!(
        findings(repo.stack(APP, "azurerm_resource_group: {a: {location: westeurope}}")),
        ""
    );
    let usages = format!(
        "/subscriptions/{}/providers/Microsoft.Network/locations/westeurope/usages",
        guid("a")
    );
    let requests: Vec<_> = azure
        .all("requests")
        .iter()
        .map(|it| json!([it["client_id"], it["path"]]))
        .collect();
    assert_eq!(
        json!(requests),
        json!([
            [guid("c"), usages],
            ["04b07795-8ddb-461a-bbee-02f9e1bf7b46", usages]
        ])
    );
}
