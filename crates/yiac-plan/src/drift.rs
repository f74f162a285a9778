//! What a plan says of the cloud, when nobody meant to change anything.

use std::collections::HashMap;

use serde_json::Value;

use crate::{Change, Report, StackReport, Status, plural};

/// The worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drift {
    Failed,
    Drifted,
    /// The code has changed, and has not been applied.
    Pending,
    Clean,
}

impl Drift {
    pub fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Drifted => "drifted",
            Self::Pending => "pending",
            Self::Clean => "clean",
        }
    }
}

/// A provider may fill in an empty value on its first refresh.
pub(crate) fn is_empty(value: &Value) -> bool {
    value.is_null()
        || *value == ""
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|it| it.is_empty())
}

/// Marks each change that touches what the refresh found deleted or altered.
pub(crate) fn mark_outside(changes: &mut [Change], plan: &Value) {
    let refreshed = plan["resource_drift"].as_array().into_iter().flatten();
    let refreshed: HashMap<_, _> = refreshed
        .filter_map(|it| Some((it["address"].as_str()?, &it["change"])))
        .collect();
    for change in changes
        .iter_mut()
        .filter(|change| change.action != crate::Action::Delete)
    {
        let Some(found) = refreshed.get(&*change.address) else {
            continue;
        };
        let was_altered = |name: &str| {
            let (before, after) = (&found["before"][name], &found["after"][name]);
            before != after && !(is_empty(before) && is_empty(after))
        };
        let mut set = change
            .attributes
            .iter()
            .filter(|it| it.after != crate::Shown::Unknown);
        change.is_outside = found["actions"][0] == "delete"
            || set.any(|it| was_altered(it.path.split(['.', '[']).next().unwrap_or_default()));
    }
}

impl StackReport {
    pub fn drift(&self) -> Drift {
        match self.status {
            Status::Failed | Status::Blocked => Drift::Failed,
            Status::Unchanged | Status::Applied => Drift::Clean,
            _ if !self.additions.is_empty()
                || self.changes.iter().any(|change| change.is_outside) =>
            {
                Drift::Drifted
            }
            Status::Changes | Status::Waiting => Drift::Pending,
        }
    }
}

impl Report {
    /// Such as `1 stack failed`, for each result that some stack has.
    pub(crate) fn drift_counts(&self) -> impl Iterator<Item = String> {
        [Drift::Failed, Drift::Drifted, Drift::Pending, Drift::Clean]
            .into_iter()
            .filter_map(|drift| {
                let count = self
                    .stacks
                    .iter()
                    .filter(|stack| stack.drift() == drift)
                    .count();
                (count > 0).then(|| format!("{} {}", plural(count, "stack"), drift.word()))
            })
    }
}
