//! Foresees the values that will differ when the apply job plans again, so that a pull request can warn of them.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::Value;

use crate::remote_state::prior_resources;
use crate::{Action, Attribute, Change, Safe, Shown, volatile_item};

/// Each data source that describes whoever runs the plan, and its attributes that differ between two identities.
const CALLER_LOOKUPS: [(&str, &[&str]); 5] = [
    ("aws_caller_identity", &["arn", "user_id"]),
    ("aws_iam_session_context", &["issuer_arn", "issuer_id"]),
    ("azuread_client_config", &["object_id", "client_id"]),
    ("azurerm_client_config", &["object_id", "client_id"]),
    ("google_client_openid_userinfo", &["email"]),
];

/// How far a time may be from the plan's own, and still be taken for the time of this run.
const SAME_RUN_SECONDS: i64 = 1800;

/// What a plan says about when it was made, and by whom.
#[derive(Default)]
pub struct Foresight {
    time: Option<Timestamp>,
    caller: BTreeSet<String>,
    calls_plantimestamp: bool,
}

impl Foresight {
    pub(crate) fn of(plan: &Value, code: &[String]) -> Self {
        let is_call = |line: &str| {
            line.contains("plantimestamp()") && !line.trim_start().starts_with(['#', '/'])
        };
        let mut foresight = Self {
            time: plan["timestamp"]
                .as_str()
                .and_then(|time| time.parse().ok()),
            caller: BTreeSet::new(),
            calls_plantimestamp: code.iter().any(|file| file.lines().any(is_call)),
        };
        for resource in prior_resources(plan) {
            let lookups = CALLER_LOOKUPS
                .iter()
                .filter(|(kind, _)| resource["type"] == *kind);
            let values = lookups
                .flat_map(|(_, names)| *names)
                .filter_map(|name| resource["values"][name].as_str());
            foresight
                .caller
                .extend(values.filter(|value| !value.is_empty()).map(str::to_owned));
        }
        foresight
    }

    /// Keeps those values of the plan's lookups of the caller that the apply job will not get.
    pub fn retain_callers(&mut self, differs_at_apply: impl Fn(&str) -> bool) {
        self.caller.retain(|value| differs_at_apply(value));
    }

    /// One warning for each change that the apply job would refuse.
    pub fn warnings(&self, stack: &str, changes: &[Change]) -> Vec<Safe> {
        let (mut warnings, mut has_time) = (Vec::new(), false);
        for change in changes
            .iter()
            .filter(|change| change.action != Action::Delete)
        {
            let paths = |holds: &dyn Fn(&str) -> bool| -> Vec<&str> {
                let is_affected = |it: &&Attribute| matches!(&it.after, Shown::Text(new) | Shown::Literal(new) if holds(new));
                change
                    .attributes
                    .iter()
                    .filter(is_affected)
                    .filter(|it| !it.is_volatile)
                    .map(Attribute::name)
                    .collect()
            };
            let timed = paths(&|value| self.holds_time(value));
            has_time |= !timed.is_empty() || change.attributes.iter().any(|it| it.is_volatile);
            if !timed.is_empty() {
                warnings.push(format!(
                    "`{}` holds the time of this run, so the apply job's plan will never match the approved one. \
                     Use a value that stays the same, or add this item to the `volatile` setting: `{}`",
                    change.label,
                    volatile_item(stack, change, &timed)
                ));
            }
            let personal = paths(&|value| self.caller.iter().any(|caller| value.contains(caller)));
            if !personal.is_empty() {
                warnings.push(format!(
                    "`{}` holds the identity that made this plan, in `{}`. The apply job has another identity, \
                     so its plan will never match the approved one. Name the identity in the code instead or, \
                     on Azure, give the subscription its `apply_object_id`.",
                    change.label,
                    personal.join("`, `")
                ));
            }
        }
        if self.calls_plantimestamp && !has_time && !changes.is_empty() {
            warnings.push(
                "Its code calls `plantimestamp()`. If a changed value comes from that, the apply job's plan may not \
                 match the approved one; the refusal then gives the lines for the `volatile` setting."
                    .into(),
            );
        }
        // Labels and paths are redacted already, and guessing again would take `reason: WHY` apart.
        warnings.into_iter().map(Safe).collect()
    }

    /// Whether `value` has the plan's minute in any format, or a Unix time near it in any unit.
    fn holds_time(&self, value: &str) -> bool {
        let Some(time) = self.time else { return false };
        let is_unix_time = |digits: &str| {
            [10, 13, 16, 19].contains(&digits.len())
                && digits[..10]
                    .parse::<i64>()
                    .is_ok_and(|it| (it - time.as_second()).abs() < SAME_RUN_SECONDS)
        };
        let numbers = || value.split(|c: char| !c.is_ascii_digit());
        numbers().any(is_unix_time)
            || numbers()
                .collect::<String>()
                .contains(&time.strftime("%Y%m%d%H%M").to_string())
    }
}
