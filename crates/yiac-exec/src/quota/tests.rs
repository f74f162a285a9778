use serde_json::{Value, json};
use yiac_plan::Plan;

use super::demand::{Item, Placement, demands};
use super::region::Region;

const VM: &str = "azurerm_linux_virtual_machine";
const POOL: &str = "azurerm_kubernetes_cluster_node_pool";
const CLUSTER_ID: &str = "/subscriptions/s/clusters/c";

fn change(kind: &str, actions: &[&str], before: Value, after: Value) -> Value {
    json!({
        "address": format!("{kind}.x"), "mode": "managed", "type": kind,
        "change": { "actions": actions, "before": before, "after": after },
    })
}

fn create(kind: &str, after: Value) -> Value {
    change(kind, &["create"], Value::Null, after)
}

fn plan(changes: &[Value]) -> Plan {
    let mut plan = Plan::default();
    plan.unredacted = json!({ "resource_changes": changes });
    plan
}

fn vm(size: &str) -> Value {
    json!({ "size": size, "location": "West Europe" })
}

fn pool(now: i64, most: i64) -> Value {
    json!({
        "vm_size": "D2", "kubernetes_cluster_id": CLUSTER_ID,
        "auto_scaling_enabled": true, "node_count": now, "max_count": most,
    })
}

#[test]
fn a_change_takes_what_it_adds_and_frees_what_it_deletes_first() {
    let resized = |actions: &[&str]| change(VM, actions, vm("D2"), vm("D4"));
    let scaled = |before, after| change(POOL, &["update"], before, after);
    let cases = [
        ("a create", create(VM, vm("D2")), vec![("D2", 1)]),
        (
            "a delete",
            change(VM, &["delete"], vm("D2"), Value::Null),
            vec![("D2", -1)],
        ),
        (
            "no change",
            change(VM, &["no-op"], vm("D2"), vm("D2")),
            vec![],
        ),
        (
            "an update of the same size",
            change(VM, &["update"], vm("D2"), vm("D2")),
            vec![],
        ),
        (
            "a resize",
            resized(&["update"]),
            vec![("D2", -1), ("D4", 1)],
        ),
        (
            "a replacement",
            resized(&["delete", "create"]),
            vec![("D2", -1), ("D4", 1)],
        ),
        (
            "a replacement that creates first",
            resized(&["create", "delete"]),
            vec![("D4", 1)],
        ),
        (
            "a new pool counts at its most",
            create(POOL, pool(1, 5)),
            vec![("D2", 5)],
        ),
        (
            "a higher ceiling",
            scaled(pool(2, 5), pool(2, 8)),
            vec![("D2", 6)],
        ),
        ("the same ceiling", scaled(pool(2, 5), pool(2, 5)), vec![]),
        (
            "a ceiling below its present size",
            scaled(pool(4, 5), pool(3, 3)),
            vec![("D2", -1)],
        ),
        (
            "a type with no quota",
            create("azurerm_subnet", vm("D2")),
            vec![],
        ),
    ];
    for (name, change, expected) in cases {
        let plan = plan(&[change]);
        let (demands, remarks) = demands(&plan);
        let found = demands.iter().map(|demand| match &demand.item {
            Item::Machine { size, .. } => (size.as_str(), demand.count),
            other => panic!("{name}: {other:?} is no machine"),
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{name}");
        assert_eq!(remarks, [], "{name}");
    }
}

#[test]
fn a_demand_is_placed_in_its_own_region_or_its_clusters() {
    let region = Placement::Region("westeurope".into());
    let cluster = json!({ "location": "westeurope", "default_node_pool": [{ "vm_size": "D2", "node_count": 1 }] });
    let in_new_cluster = vec![
        create(POOL, json!({ "vm_size": "D2", "node_count": 1 })),
        create("azurerm_kubernetes_cluster", cluster),
    ];
    for (changes, expected) in [
        (vec![create(VM, vm("D2"))], region.clone()),
        (
            vec![create(POOL, pool(1, 2))],
            Placement::Cluster(CLUSTER_ID.into()),
        ),
        (in_new_cluster, region),
    ] {
        let plan = plan(&changes);
        let (demands, _) = demands(&plan);
        assert_eq!(demands[0].address, changes[0]["address"]);
        assert_eq!(demands[0].placement, expected);
    }
}

#[test]
fn what_the_plan_does_not_show_is_named() {
    for (kind, after, unknown) in [
        (VM, json!({ "size": "D2" }), "region"),
        (VM, vm("(sensitive)"), "size"),
        (
            POOL,
            json!({ "vm_size": "D2", "kubernetes_cluster_id": CLUSTER_ID }),
            "number of machines",
        ),
    ] {
        let plan = plan(&[create(kind, after)]);
        let (demands, remarks) = demands(&plan);
        assert!(demands.is_empty());
        let expected = format!("Quota was not checked: the plan does not show its {unknown}.");
        assert_eq!(remarks, [(&*format!("{kind}.x"), expected)]);
    }
}

#[test]
fn only_a_plan_that_exceeds_a_quota_as_a_whole_falls_short() {
    let sku = |name: &str, cores: &str| {
        json!({
            "resourceType": "virtualMachines", "name": name, "family": "D",
            "capabilities": [{ "name": "vCPUs", "value": cores }],
        })
    };
    let usage = |name: &str, limit: i64| json!({ "name": { "value": name }, "currentValue": 8, "limit": limit });
    let region = Region {
        skus: vec![sku("D2", "2"), sku("D4", "4")],
        usages: vec![usage("cores", 100), usage("D", 10)],
    };
    let too_many = "D in here: 8 of 10 are in use, and the plan adds up to 4. Raise the quota to 12, or ask for less.";
    let unlisted = "Quota was not checked: Azure does not list the size `E8` for here.";
    for (change, expected) in [
        (create(VM, vm("D2")), None),
        (create(VM, vm("D4")), Some(too_many)),
        (change(VM, &["update"], vm("D2"), vm("D4")), None),
        (create(VM, vm("E8")), Some(unlisted)),
    ] {
        let plan = plan(&[change]);
        let (demands, _) = demands(&plan);
        let remarks = region.shortfalls("here", &Vec::from_iter(&demands));
        let messages: Vec<_> = remarks
            .iter()
            .map(|(_, message)| message.as_str())
            .collect();
        assert_eq!(messages, Vec::from_iter(expected));
    }
}
