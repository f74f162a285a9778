//! Asks Azure whether a plan fits its quotas. Nothing here blocks a plan.

mod demand;
mod region;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::time::Duration;

use futures::future::{join_all, try_join, try_join_all};
use serde_json::Value;
use yiac_host::Host;
use yiac_identity::{Arm, Error};
use yiac_plan::{Finding, Plan, Safe};

use self::demand::{Demand, Item, Placement, Remark, unchecked};
use self::region::Region;
use crate::Prepared;

/// For all of a subscription's lookups.
const PATIENCE: Duration = Duration::from_secs(15);

/// A finding for each resource that may not fit, or whose quota could not be checked.
pub(crate) async fn check(host: &Host, plan: &Plan, stack: &Prepared<'_>) -> Vec<Finding> {
    let (demands, mut remarks) = demand::demands(plan);
    let mut by_subscription: BTreeMap<String, Vec<&Demand>> = BTreeMap::new();
    for demand in &demands {
        let declared = || setting(stack, provider_of(stack, demand.address), "subscription_id");
        let id = demand
            .subscription
            .map(str::to_owned)
            .or_else(declared)
            .unwrap_or_default();
        by_subscription
            .entry(id.to_lowercase())
            .or_default()
            .push(demand);
    }
    let check = async |(id, demands): (&String, &Vec<_>)| {
        check_subscription(host, stack, id, demands).await
    };
    remarks.extend(
        join_all(by_subscription.iter().map(check))
            .await
            .into_iter()
            .flatten(),
    );
    let finding = |(address, message): Remark| {
        let change = plan
            .changes
            .iter()
            .find(|change| *change.address == *address)?;
        Some(Finding {
            policy: Safe::literal("quota"),
            address: change.address.clone(),
            message: plan.redactor.text(&message),
            blocking: false,
            label: change.label.clone(),
            place: change.place.clone(),
            waiver: None,
        })
    };
    remarks.into_iter().filter_map(finding).collect()
}

async fn check_subscription<'d>(
    host: &Host,
    stack: &Prepared<'_>,
    id: &str,
    demands: &[&Demand<'d>],
) -> Vec<Remark<'d>> {
    let Some(first) = demands.iter().find(|demand| demand.count > 0) else {
        return Vec::new();
    };
    let account = stack
        .code()
        .root()
        .into_iter()
        .flat_map(|root| root.accounts())
        .chain(stack.target().stack().accounts())
        .find(|account| account.id.eq_ignore_ascii_case(id));
    let subscription = format!(
        "subscription `{}`",
        account.map_or(id, |account| &account.name)
    );
    let check = async {
        if id.is_empty() {
            return Err(Error::Azure("it is not under `subscriptions`".into()));
        }
        let provider = provider_of(stack, first.address);
        let setting = |name: &str| setting(stack, provider, name);
        let arm = Arm::sign_in(&setting, &stack.workspace().engine.env, host.issuer()).await?;
        let judge = async |(name, demands): (String, Vec<_>)| {
            let region = look_up(&arm, id, &name, &demands).await?;
            Ok(region.shortfalls(&format!("{name} of {subscription}"), &demands))
        };
        try_join_all(by_region(&arm, demands).await?.into_iter().map(judge)).await
    };
    let why = match tokio::time::timeout(PATIENCE, check).await {
        Ok(Ok(remarks)) => return remarks.concat(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => format!("Azure did not answer in {} seconds", PATIENCE.as_secs()),
    };
    vec![(
        first.address,
        unchecked(format!("in {subscription}, {why}")),
    )]
}

async fn by_region<'a, 'd>(
    arm: &Arm,
    demands: &[&'a Demand<'d>],
) -> Result<BTreeMap<String, Vec<&'a Demand<'d>>>, Error> {
    let mut regions: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for demand in demands {
        let region = match &demand.placement {
            Placement::Region(name) => name.clone(),
            Placement::Cluster(id) => {
                demand::region_of(&arm.get(&format!("{id}?api-version=2024-09-01")).await?)
                    .ok_or_else(|| Error::Azure(format!("Azure gives no region for {id}")))?
            }
        };
        regions.entry(region).or_default().push(*demand);
    }
    Ok(regions)
}

/// Asks only about the kinds of item that the plan adds.
async fn look_up(
    arm: &Arm,
    subscription: &str,
    region: &str,
    demands: &[&Demand<'_>],
) -> Result<Region, Error> {
    const COMPUTE: (&str, &str) = ("Compute", "2024-07-01");
    let service = |demand: &&Demand| match demand.item {
        Item::Machine { .. } => COMPUTE,
        Item::PublicIp => ("Network", "2024-05-01"),
        Item::StorageAccount => ("Storage", "2023-05-01"),
    };
    let services: BTreeSet<_> = demands
        .iter()
        .filter(|demand| demand.count > 0)
        .map(service)
        .collect();
    let list = async |path: String| {
        arm.list(&format!(
            "/subscriptions/{subscription}/providers/Microsoft.{path}"
        ))
        .await
    };
    let usages = services.iter().map(|(name, api)| {
        list(format!(
            "{name}/locations/{region}/usages?api-version={api}"
        ))
    });
    let skus = services.get(&COMPUTE).map(|_| {
        list(format!(
            "Compute/skus?api-version=2021-07-01&$filter=location eq '{region}'"
        ))
    });
    let (usages, skus) = try_join(try_join_all(usages), try_join_all(skus)).await?;
    Ok(Region {
        usages: usages.concat(),
        skus: skus.concat(),
    })
}

/// The arguments of the azurerm provider that makes the resource at `address`.
fn provider_of<'a>(stack: &'a Prepared, address: &str) -> &'a Value {
    match stack.code().root() {
        Some(root) => root.provider_arguments("azurerm", address),
        None => &Value::Null,
    }
}

/// One of a provider's arguments, or else the variable that it would read instead.
fn setting(stack: &Prepared, provider: &Value, name: &str) -> Option<String> {
    let variable = match (&provider[name], name) {
        (Value::Null, "metadata_host") => "ARM_METADATA_HOSTNAME".into(),
        (Value::Null, _) => format!("ARM_{}", name.to_uppercase()),
        (Value::String(text), _) if !text.contains("${") => return Some(text.clone()),
        (Value::String(text), _) => {
            format!("TF_VAR_{}", text.strip_prefix("${var.")?.strip_suffix('}')?)
        }
        (other, _) => return Some(other.to_string()),
    };
    let value = stack
        .workspace()
        .engine
        .env
        .get(OsStr::new(&variable))?
        .to_str();
    value.filter(|value| !value.is_empty()).map(str::to_owned)
}
