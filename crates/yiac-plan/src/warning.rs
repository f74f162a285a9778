//! What the engine warns of: failed `check` blocks, deprecations and the like.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Place, Plan, Safe};

/// How many names are given before the rest are counted.
const NAMED: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub message: Safe,
    pub detail: Safe,
    /// The entries, resources or checks that it is about.
    pub subjects: Vec<Safe>,
    /// Of the first subject.
    pub place: Option<Place>,
    /// Whether it comes from a `check` block.
    pub is_check: bool,
}

impl Warning {
    pub(crate) fn says_the_same_as(&self, other: &Self) -> bool {
        self.message == other.message && self.detail == other.detail
    }

    /// One for each thing that is said, however many instances the engine said it of. Checks come first.
    pub fn merge(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut all: Vec<_> = all.into_iter().collect();
        all.sort_by_cached_key(|it| {
            (
                !it.is_check,
                it.message.clone(),
                it.detail.clone(),
                it.subjects.clone(),
            )
        });
        all.dedup_by(|next, kept| {
            let is_same = kept.says_the_same_as(next);
            if is_same {
                kept.subjects.append(&mut next.subjects);
            }
            is_same
        });
        for warning in &mut all {
            warning.subjects.sort();
            warning.subjects.dedup();
        }
        all
    }

    /// Such as ``Attribute Deprecated (`a`, `b`)``.
    pub fn heading(&self) -> String {
        match self.subjects[..] {
            [] => self.message.to_string(),
            _ => format!(
                "{} ({})",
                self.message,
                some_of(self.subjects.iter().map(|it| &**it))
            ),
        }
    }
}

/// The first few names as code, and how many more there are.
pub fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().checked_sub(NAMED).filter(|more| *more > 0);
    let named: Vec<_> = names.take(NAMED).map(|name| format!("`{name}`")).collect();
    named.join(", ")
        + &more
            .map(|more| format!(" and {more} more"))
            .unwrap_or_default()
}

impl Plan {
    /// The checks that the plan JSON marks as failed. It holds none of the engine's other warnings.
    pub fn failed_checks(&self) -> Vec<Warning> {
        fn list<'a>(parent: &'a Value, key: &str) -> &'a [Value] {
            parent[key].as_array().map_or(&[], Vec::as_slice)
        }
        let mut found = Vec::new();
        for check in list(&self.unredacted, "checks") {
            let instances = Some(list(check, "instances")).filter(|all| !all.is_empty());
            for instance in instances.unwrap_or(std::slice::from_ref(check)) {
                let message = match instance["status"].as_str() {
                    Some("fail") => "A check failed",
                    Some("error") => "A check could not be evaluated",
                    _ => continue,
                };
                let problems: Vec<_> = list(instance, "problems")
                    .iter()
                    .filter_map(|it| it["message"].as_str())
                    .collect();
                let address = instance["address"]["to_display"].as_str();
                found.push(Warning {
                    message: Safe::from_input(message),
                    detail: self.redactor.text(&problems.join("\n")),
                    subjects: address
                        .map(|it| self.redactor.address(it))
                        .into_iter()
                        .collect(),
                    place: None,
                    is_check: true,
                });
            }
        }
        Warning::merge(found)
    }
}
