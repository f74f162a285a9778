//! Infracost 0.10's monthly estimate, and budgets for it.

use std::collections::BTreeMap;

use serde_json::Value;
use yiac_plan::{Cost, Plan};

use super::{Runner, answer, items, text};
use crate::RawFinding;

const BUDGET: &str = "infracost.budget";

pub(crate) struct Estimate {
    pub cost: Cost,
    /// The addresses with a part whose price Infracost did not find, and so counted as nothing.
    unpriced: Vec<String>,
}

pub(super) async fn scan(runner: &Runner<'_>, plan: &Plan) -> Result<Estimate, String> {
    // Version 2 takes the same command, and silently drops its flags.
    let version = String::from_utf8_lossy(&runner.run(&["--version"], &[], &[0]).await?.stdout)
        .trim()
        .to_owned();
    if !version.contains("0.10.") {
        return Err(format!(
            "this is {version}, and only 0.10 is known to read a plan"
        ));
    }
    runner.write("plan.json", plan.redacted().to_string().as_bytes())?;
    let args = ["breakdown", "--path", "plan.json", "--format", "json"];
    let report = answer(
        &runner
            .run(&args, &["INFRACOST_API_KEY"], &[0])
            .await?
            .stdout,
        "totalMonthlyCost",
    )?;
    // It exits 0 when it could not read a project.
    if let Some(error) = items(&report["projects"])
        .flat_map(|it| items(&it["metadata"]["errors"]))
        .next()
    {
        return Err(text(&error["message"]).to_owned());
    }
    let currency = Some(text(&report["currency"]))
        .filter(|code| code.len() == 3 && code.bytes().all(|it| it.is_ascii_uppercase()));
    let total = |field: &str| {
        amount(&report[field])
            .or(report[field].is_null().then_some(0.0))
            .ok_or(format!("`{field}` is not an amount"))
    };
    let after = amount(&report["totalMonthlyCost"]).ok_or("it gave no total")?;
    let cost = Cost {
        currency: currency.unwrap_or("USD").to_owned(),
        before: total("pastTotalMonthlyCost")?,
        after,
    };
    let resources =
        items(&report["projects"]).flat_map(|project| items(&project["breakdown"]["resources"]));
    let unpriced = resources
        .filter(|it| lacks_price(it))
        .map(|it| text(&it["name"]).to_owned())
        .collect();
    Ok(Estimate { cost, unpriced })
}

fn lacks_price(resource: &Value) -> bool {
    items(&resource["costComponents"]).any(|part| part["priceNotFound"] == true)
        || items(&resource["subresources"]).any(lacks_price)
}

impl Estimate {
    /// Holds the estimate to the limits in `policy`.
    pub fn judge(&self, plan: &Plan, policy: &BTreeMap<String, Value>) -> Vec<RawFinding> {
        let (has_budget, has_step) = (
            policy.contains_key("monthly_budget"),
            policy.contains_key("max_monthly_increase"),
        );
        let unchecked = |address: &String| {
            let is_changed = plan
                .changes
                .iter()
                .any(|change| *change.address == **address);
            // An unchanged resource adds nothing to the increase, but it is part of the total that a rise is held to.
            let decides = (is_changed && (has_budget || has_step))
                || (has_budget && self.cost.after > self.cost.before);
            let (policy, effect) = match decides {
                true => (
                    BUDGET,
                    "the budget was not checked. Correct its size or region, or waive this",
                ),
                false => ("infracost.estimate", "the estimate is too low"),
            };
            RawFinding {
                policy: policy.into(),
                address: Some(address.clone()),
                message: format!("Infracost found no price for a part of it, so {effect}."),
                is_warning: !decides,
                ..RawFinding::default()
            }
        };
        self.unpriced
            .iter()
            .map(unchecked)
            .chain(over_budget(&self.cost, policy))
            .collect()
    }
}

fn amount(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.parse().ok())
        .filter(|amount: &f64| amount.is_finite())
}

/// A stack that is over its budget may still make changes that cost no more.
fn over_budget(cost: &Cost, policy: &BTreeMap<String, Value>) -> Vec<RawFinding> {
    let judge = |(key, what, spent): (&str, &str, f64)| {
        let Some(limit) = amount(policy.get(key)?) else {
            return Some(RawFinding::broken(
                "infracost",
                &format!("`policy.{key}` is not a number"),
            ));
        };
        let currency = &cost.currency;
        let message = format!(
            "{what} {spent:.2} {currency} a month, and `policy.{key}` is {limit:.2}. Choose smaller sizes, or raise it."
        );
        (spent > limit && cost.after > cost.before).then(|| RawFinding {
            policy: BUDGET.into(),
            message,
            ..RawFinding::default()
        })
    };
    let limits = [
        ("monthly_budget", "The stack would cost", cost.after),
        (
            "max_monthly_increase",
            "This adds",
            cost.after - cost.before,
        ),
    ];
    limits.into_iter().filter_map(judge).collect()
}
