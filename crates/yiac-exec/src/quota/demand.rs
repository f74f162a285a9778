//! What a plan takes of Azure's quotas, and what it gives back.

use serde_json::Value;
use yiac_plan::Plan;

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Machine { size: String, is_spot: bool },
    PublicIp,
    StorageAccount,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Placement {
    Region(String),
    /// Wherever the cluster with this ID is.
    Cluster(String),
}

/// A change in the number of one item.
pub struct Demand<'a> {
    pub address: &'a str,
    /// Known of a resource that exists.
    pub subscription: Option<&'a str>,
    pub placement: Placement,
    pub item: Item,
    pub count: i64,
}

/// A message about the resource at an address.
pub type Remark<'a> = (&'a str, String);

/// One side of a change. An autoscaled pool has fewer machines `now` than at `most`.
struct Holding {
    placement: Placement,
    item: Item,
    now: i64,
    most: i64,
}

pub fn unchecked(why: impl std::fmt::Display) -> String {
    format!(
        "Quota was not checked: {}.",
        why.to_string().trim_end_matches('.')
    )
}

/// A name that is neither unknown nor hidden.
fn plain(value: &Value) -> Option<String> {
    let is_plain = |text: &&str| {
        text.chars()
            .all(|c| c.is_ascii_alphanumeric() || " _-./".contains(c))
    };
    value
        .as_str()
        .filter(|text| !text.is_empty())
        .filter(is_plain)
        .map(str::to_owned)
}

pub fn region_of(resource: &Value) -> Option<String> {
    plain(&resource["location"]).map(|name| name.to_lowercase().replace(' ', ""))
}

/// `None` for a type that has no quota here. The error names what is not known.
fn holding(
    kind: &str,
    values: &Value,
    new_cluster: Option<&Value>,
) -> Option<Result<Holding, &'static str>> {
    let one = &Value::from(1);
    let machines = |size: &Value| {
        plain(size).map(|size| Item::Machine {
            size,
            is_spot: values["priority"] == "Spot",
        })
    };
    let pool = values.pointer("/default_node_pool/0").unwrap_or(values);
    let (item, now) = match kind.strip_prefix("azurerm_")? {
        "linux_virtual_machine" | "windows_virtual_machine" => (machines(&values["size"]), one),
        "virtual_machine" => (machines(&values["vm_size"]), one),
        "linux_virtual_machine_scale_set" | "windows_virtual_machine_scale_set" => {
            (machines(&values["sku"]), &values["instances"])
        }
        "orchestrated_virtual_machine_scale_set" => {
            (machines(&values["sku_name"]), &values["instances"])
        }
        "virtual_machine_scale_set" => (
            machines(&values["sku"][0]["name"]),
            &values["sku"][0]["capacity"],
        ),
        "kubernetes_cluster" | "kubernetes_cluster_node_pool" => {
            (machines(&pool["vm_size"]), &pool["node_count"])
        }
        "public_ip" => (Some(Item::PublicIp), one),
        "storage_account" => (Some(Item::StorageAccount), one),
        _ => return None,
    };
    let placement = match kind.ends_with("node_pool") {
        true => plain(&values["kubernetes_cluster_id"])
            .filter(|id| id.starts_with('/'))
            .map(Placement::Cluster)
            .or_else(|| region_of(new_cluster?).map(Placement::Region)),
        false => region_of(values).map(Placement::Region),
    };
    let most = if pool["auto_scaling_enabled"] == true {
        &pool["max_count"]
    } else {
        now
    };
    Some(match (placement, item, most.as_i64()) {
        (Some(placement), Some(item), Some(most)) => Ok(Holding {
            placement,
            item,
            now: now.as_i64().unwrap_or(0),
            most,
        }),
        (None, ..) => Err("region"),
        (_, None, _) => Err("size"),
        _ => Err("number of machines"),
    })
}

/// The plan's demands, and a remark for each resource whose demand it does not show.
pub fn demands(plan: &Plan) -> (Vec<Demand<'_>>, Vec<Remark<'_>>) {
    let mut changes = plan.unredacted["resource_changes"]
        .as_array()
        .into_iter()
        .flatten();
    if !changes.any(|it| {
        it["type"]
            .as_str()
            .is_some_and(|kind| kind.starts_with("azurerm_"))
    }) {
        return Default::default();
    }
    let resources = plan.redacted()["resource_changes"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|it| it["mode"] == "managed");
    // A pool whose cluster has no ID yet is in one of these.
    let clusters = resources
        .clone()
        .filter(|it| it["type"] == "azurerm_kubernetes_cluster");
    let new: Vec<_> = clusters
        .map(|it| &it["change"]["after"])
        .filter(|it| it.is_object() && it["id"].is_null())
        .collect();
    let new_cluster = new
        .first()
        .copied()
        .filter(|first| new.iter().all(|it| region_of(it) == region_of(first)));

    let (mut demands, mut remarks) = (Vec::new(), Vec::new());
    for resource in resources {
        let (change, address) = (
            &resource["change"],
            resource["address"].as_str().unwrap_or_default(),
        );
        let actions = change["actions"].as_array().map_or(&[][..], Vec::as_slice);
        let side = |name: &str| holding(resource["type"].as_str()?, &change[name], new_cluster);
        // What is deleted only after its successor exists frees nothing for it.
        let frees = actions
            .first()
            .is_some_and(|first| first == "delete" || first == "update");
        let takes = actions
            .iter()
            .any(|action| action == "create" || action == "update");
        let mut before = side("before").filter(|_| frees).and_then(Result::ok);
        let mut after = side("after").filter(|_| takes).and_then(|after| {
            after
                .map_err(|what| {
                    remarks.push((
                        address,
                        unchecked(format!("the plan does not show its {what}")),
                    ))
                })
                .ok()
        });
        if let Some((old, new)) = before.as_ref().zip(after.as_mut())
            && (&old.placement, &old.item) == (&new.placement, &new.item)
        {
            new.most = if new.most > old.most {
                new.most - old.now
            } else {
                (new.most - old.now).min(0)
            };
            before = None;
        }
        let subscription = change["before"]["id"]
            .as_str()
            .and_then(|id| id.split('/').nth(2));
        let sides = [
            before.map(|it| (-it.now, subscription, it)),
            after.map(|it| (it.most, None, it)),
        ];
        let demand = |(
            count,
            subscription,
            Holding {
                placement, item, ..
            },
        )| Demand {
            address,
            subscription,
            placement,
            item,
            count,
        };
        demands.extend(
            sides
                .into_iter()
                .flatten()
                .filter(|(count, ..)| *count != 0)
                .map(demand),
        );
    }
    (demands, remarks)
}
