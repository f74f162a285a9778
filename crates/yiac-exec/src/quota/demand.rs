//! What a plan takes of Azure's quotas, and what it gives back.

use std::collections::BTreeMap;

use serde_json::Value;
use yiac_plan::Plan;

#[derive(Clone, PartialEq)]
pub enum Item {
    Machine { size: String, is_spot: bool },
    PublicIp,
    StorageAccount,
}

#[derive(Clone, PartialEq)]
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

/// What Azure says of a region.
#[derive(Default)]
pub struct Region {
    pub usages: Vec<Value>,
    pub skus: Vec<Value>,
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
    let resources = plan.json["resource_changes"]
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

fn is(value: &Value, name: &str) -> bool {
    value
        .as_str()
        .is_some_and(|text| text.eq_ignore_ascii_case(name))
}

/// Azure writes some numbers as text.
fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}

impl Region {
    /// The quotas that one item counts against, and by how much.
    fn cost(&self, item: &Item) -> Result<(Vec<&str>, i64), String> {
        let (size, is_spot) = match item {
            Item::PublicIp => return Ok((vec!["PublicIPAddresses"], 1)),
            Item::StorageAccount => return Ok((vec!["StorageAccounts"], 1)),
            Item::Machine { size, is_spot } => (size, *is_spot),
        };
        let cost = || {
            let sku = self
                .skus
                .iter()
                .find(|it| it["resourceType"] == "virtualMachines" && is(&it["name"], size))?;
            let cores = sku["capabilities"]
                .as_array()?
                .iter()
                .find(|it| it["name"] == "vCPUs")?;
            let quotas = if is_spot {
                vec!["lowPriorityCores"]
            } else {
                vec!["cores", sku["family"].as_str()?]
            };
            Some((quotas, number(&cores["value"])?))
        };
        cost().ok_or_else(|| format!("the size `{size}`"))
    }

    /// A remark for each demand that adds to a quota which the plan as a whole exceeds. `place` names this region.
    pub fn shortfalls<'a>(&self, place: &str, demands: &[&Demand<'a>]) -> Vec<Remark<'a>> {
        let unlisted = |what: &str| unchecked(format!("Azure does not list {what} for {place}"));
        let mut remarks = Vec::new();
        let mut shares: BTreeMap<&str, BTreeMap<&str, i64>> = BTreeMap::new();
        for demand in demands {
            match self.cost(&demand.item) {
                Ok((quotas, each)) => quotas.into_iter().for_each(|quota| {
                    *shares
                        .entry(quota)
                        .or_default()
                        .entry(demand.address)
                        .or_default() += each * demand.count;
                }),
                Err(what) => {
                    remarks.extend((demand.count > 0).then(|| (demand.address, unlisted(&what))))
                }
            }
        }
        for (quota, shares) in shares {
            let net: i64 = shares.values().sum();
            let usage = self
                .usages
                .iter()
                .find(|it| is(&it["name"]["value"], quota))
                .unwrap_or(&Value::Null);
            let label = usage["name"]["localizedValue"].as_str().unwrap_or(quota);
            for (address, share) in shares
                .into_iter()
                .filter(|(_, share)| net > 0 && *share > 0)
            {
                let part = if share == net {
                    String::new()
                } else {
                    format!(" ({share} for this entry)")
                };
                let message = match number(&usage["currentValue"]).zip(number(&usage["limit"])) {
                    Some((used, limit)) if used + net <= limit => continue,
                    Some((used, limit)) => format!(
                        "{label} in {place}: {used} of {limit} are in use, and the plan adds up to {net}{part}. \
                         Raise the quota to {}, or ask for less.",
                        used + net
                    ),
                    None => unlisted(&format!("the quota `{quota}`")),
                };
                remarks.push((address, message));
            }
        }
        remarks
    }
}
