//! A `moved_from` that finds nothing in state leaves its entry to be created.

use serde_json::Value;
use yiac_error::place;
use yiac_plan::{Finding, Plan, Safe, StackReport};
use yiac_stack::is_within;

use super::{does, resources, text};
use crate::Prepared;
use crate::explain::entry_label;

/// Notes each such move. If the plan also deletes a resource of that type, the move probably meant that one, and
/// the findings that this gives block the plan.
pub(super) fn check(stack: &Prepared, plan: &Plan, report: &mut StackReport) -> Vec<Finding> {
    let mut findings = Vec::new();
    // A new environment gets the same YAML as an old one, and has nothing to move.
    for moved in stack
        .target()
        .stack()
        .renames()
        .filter(|_| stack.state().has_resources())
    {
        let is_inside = |resource: &&Value| is_within(text(resource, "address"), &moved.to);
        let inside: Vec<_> = resources(plan).filter(is_inside).collect();
        // What was moved long ago, and has since been deleted by hand, is created too.
        let has_vanished = plan.unredacted["resource_drift"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|it| is_inside(&it));
        if inside.is_empty()
            || has_vanished
            || inside.iter().any(|it| !it["change"]["before"].is_null())
        {
            continue;
        }
        let (old, new) = (entry_label(&moved.from), entry_label(&moved.to));
        let nothing = format!(
            "`moved_from` names `{old}`, which is not in this stack's state, so `{new}` is created"
        );
        let is_candidate = |it: &&Value| {
            does(it, "delete")
                && !does(it, "create")
                && inside.iter().any(|created| created["type"] == it["type"])
        };
        let Some(deleted) = resources(plan).find(is_candidate) else {
            report.notes.push(Safe::from_input(format!("{nothing}.")));
            continue;
        };
        let message = format!(
            "{nothing}, while `{}` is deleted. Correct `moved_from`, or remove it if this is no rename.",
            plan.redactor
                .address(&entry_label(text(deleted, "address")))
        );
        findings.push(Finding {
            address: plan.redactor.address(&moved.to),
            label: plan.redactor.address(&new),
            place: Some(place(&moved.span)),
            ..Finding::general("moved_from", &message, true)
        });
    }
    findings
}
