//! Compares a plan's demands with what Azure says is left in a region.

use std::collections::BTreeMap;

use serde_json::Value;

use super::demand::{Demand, Item, Remark, unchecked};

/// What Azure says of a region.
#[derive(Default)]
pub struct Region {
    pub usages: Vec<Value>,
    pub skus: Vec<Value>,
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
