//! Applies the `volatile` setting, which leaves exact paths out of a plan's digest.

use jiff::civil::Date;
use yiac_config::{Volatile, has_expired};
use yiac_gates::names;
use yiac_plan::{Change, Safe};

/// Marks the attributes that `rules` name, and gives a note for each rule that this plan meets.
pub(super) fn mark(
    rules: &[Volatile],
    stack: &str,
    changes: &mut [Change],
    today: Date,
) -> Vec<Safe> {
    let mut notes = Vec::new();
    for rule in rules {
        let is_expired = has_expired(&rule.expires, today);
        let named = changes
            .iter_mut()
            .filter(|change| names(&rule.resource, stack, &change.names()));
        let attributes = named.flat_map(|change| &mut change.attributes);
        let mut is_met = false;
        for attribute in
            attributes.filter(|it| rule.attributes.iter().any(|path| path == it.name()))
        {
            attribute.is_volatile |= !is_expired;
            is_met = true;
        }
        let effect = if is_expired {
            "was volatile, and now counts again"
        } else {
            "is volatile, so the approval does not cover its value"
        };
        notes.extend(
            is_met.then(|| {
                Safe::from_input(format!("{} {effect}: {}", rule.subject(), rule.terms()))
            }),
        );
    }
    notes
}
