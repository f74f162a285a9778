//! What one commit allows that another did not, which is what a waiver approver must approve.

use serde_json::Value;
use yiac_config::{Ignore, Volatile, Waiver, is_narrower, only_restricts};
use yiac_pipeline::Loosenings;
use yiac_repo::Consumer;

use super::GateSettings;
use super::base::altered_policies;

/// All that `head` loosens, whether or not a stack is affected: a waiver in an empty environment serves its next stack.
pub fn loosenings(base: &Consumer, head: &Consumer) -> Loosenings {
    let mut all = Loosenings::default();
    let mut compare = |subject: &str, old: Option<GateSettings>, new: GateSettings| match old {
        Some(old) => all.add(subject, new.widens(&old)),
        None => all.add(
            subject,
            ["Repairs settings that did not load, and so may loosen anything".into()],
        ),
    };
    for environment in head.graph.inherited.environments() {
        let [old, new] = [base, head].map(|it| it.graph.inherited.resolve(environment));
        if let Some(new) = new {
            compare(
                environment,
                old.as_ref().map(GateSettings::of),
                GateSettings::of(&new),
            );
        }
    }
    for stack in &head.graph.stacks {
        if let Some(new) = &stack.resolved {
            compare(
                &stack.id,
                GateSettings::in_base(base, stack),
                GateSettings::of(new),
            );
        }
    }
    all.add("", altered_policies(base, head));
    all
}

impl GateSettings {
    /// Like `loosens`, but less what only narrows an exception or a policy's data, and with ignored drift.
    fn widens(&self, base: &Self) -> Vec<String> {
        if self == base {
            return Vec::new();
        }
        let (mut own, old) = (self.clone(), &base.gating);
        let new = &mut own.gating;
        (new.waivers).retain(|it| !old.waivers.iter().any(|old| waiver_covers(old, it)));
        (new.volatile).retain(|it| !old.volatile.iter().any(|old| volatile_covers(old, it)));
        for (key, old) in &old.policy {
            if is_narrower(key, new.policy.get(key).unwrap_or(&Value::Null), old) {
                new.policy.insert(key.clone(), old.clone());
            }
        }
        let mut all = own.loosens(base);
        let keys = self.gating.policy.keys();
        let added = keys.filter(|key| !old.policy.contains_key(*key) && !only_restricts(key));
        all.extend(added.map(|key| format!("Sets `policy.{key}`")));
        let is_new = |it: &&Ignore| !base.ignored_drift.iter().any(|old| ignore_covers(old, it));
        all.extend(self.ignored_drift.iter().filter(is_new).map(|it| {
            format!(
                "Ignores drift in {}: {} (until {})",
                it.subject(),
                it.reason,
                it.expires
            )
        }));
        all
    }
}

fn ends_no_later(new: &str, old: &str) -> bool {
    old.parse().is_ok_and(|old: jiff::civil::Date| {
        new.parse().is_ok_and(|new: jiff::civil::Date| new <= old)
    })
}

fn waiver_covers(old: &Waiver, new: &Waiver) -> bool {
    yiac_config::levels::lineage(&new.policy).any(|name| name == old.policy)
        && pattern_covers(&old.resource, &new.resource)
        && ends_no_later(&new.expires, &old.expires)
}

fn volatile_covers(old: &Volatile, new: &Volatile) -> bool {
    pattern_covers(&old.resource, &new.resource)
        && new.attributes.iter().all(|it| old.attributes.contains(it))
        && ends_no_later(&new.expires, &old.expires)
}

/// An item with no attributes ignores them all.
fn ignore_covers(old: &Ignore, new: &Ignore) -> bool {
    let is_within =
        !new.attributes.is_empty() && new.attributes.iter().all(|it| old.attributes.contains(it));
    pattern_covers(&old.resource, &new.resource)
        && (old.attributes.is_empty() || is_within)
        && ends_no_later(&new.expires, &old.expires)
}

/// A colon makes a pattern match the stack's ID too, so one that gains a colon is within the old one only if that
/// is `*`.
fn pattern_covers(old: &str, new: &str) -> bool {
    old == "*"
        || (old.contains(':') == new.contains(':') && yiac_config::matches_wildcards(old, new))
}
