//! Finds what is attached to a stack's catalog entries, and what the stack itself attaches.

use std::collections::BTreeSet;

use yiac_engine::State;
use yiac_error::place;
use yiac_gates::names;
use yiac_plan::{Addition, Attachments, Found, Plan, Safe, StackReport};

use super::attachments::{Attachment, declared, listed};
use super::ruling;
use crate::explain::{enclosing_entry, entry_label};
use crate::ownership::{accounts, resources, text};
use crate::{Prepared, Session, Target};

/// The keys of all that the stack's state declares.
fn declared_in_state(state: &State) -> BTreeSet<String> {
    let all = state
        .instances()
        .flat_map(|it| declared(it.kind, it.attributes()));
    all.map(|it| it.key()).collect()
}

/// The stack's part of a scan. It rests on what is declared, so an apply that refreshes the state does not hide anything.
pub fn attachments(stack: &Prepared, plan: &Plan) -> Attachments {
    let target = stack.target();
    let ignored = target
        .resolved()
        .map_or(&[][..], |it| &it.settings.drift.ignore);
    let mut keys = declared_in_state(stack.state());
    // A declared rule that was edited by hand is an update in the plan, and not also an addition.
    let refreshed =
        resources(plan).flat_map(|it| declared(text(it, "type"), &it["change"]["before"]));
    keys.extend(refreshed.map(|it| it.key()));
    let mut found = Vec::new();
    for resource in resources(plan) {
        let address = text(resource, "address");
        // Any other resource may declare the whole list itself, and then its plan shows an addition.
        if !target
            .consumer
            .graph
            .is_in_catalog_entry(target.at, address)
        {
            continue;
        }
        for attachment in listed(text(resource, "type"), &resource["change"]["before"]) {
            let (
                key,
                Attachment {
                    attribute, item, ..
                },
            ) = (attachment.key(), attachment);
            let addition = Addition {
                address: plan.redactor.address(address),
                label: plan.redactor.address(&entry_label(address)),
                place: stack
                    .code()
                    .origin(address)
                    .map(|origin| place(&origin.span)),
                what: plan.redactor.text(format!("{attribute} {item}").trim_end()),
            };
            let entry = enclosing_entry(&addition.address);
            let rules = ignored.iter().filter(|rule| {
                names(
                    &rule.resource,
                    target.id(),
                    &[
                        &addition.address,
                        &addition.label,
                        entry.as_deref().unwrap_or(&addition.label),
                    ],
                ) && (rule.attributes.is_empty() || rule.attributes.contains(&attribute))
            });
            let (is_ignored, note) = ruling(rules, &addition.label).unzip();
            found.push(Found {
                key,
                addition,
                is_ignored: is_ignored.unwrap_or_default(),
                note,
            });
        }
    }
    found.retain(|it| !keys.contains(&it.key));
    Attachments {
        accounts: accounts(target, stack.code().root()),
        declared: keys,
        found,
    }
}

/// What a stack that has no plan declares. `None` if its state cannot be read.
pub(super) async fn attachments_in_state(
    session: &Session<'_>,
    target: &Target<'_>,
) -> Option<Attachments> {
    let stack = session.open(target).await.ok();
    session.progress.finish(target.id(), &Safe::default());
    stack.map(|it| Attachments {
        accounts: accounts(target, None),
        declared: declared_in_state(it.state()),
        found: vec![],
    })
}

/// The stacks that a scan left out, if it found something that one of them may have attached.
pub async fn unscanned(session: &Session<'_>, scanned: &[StackReport]) -> Vec<StackReport> {
    let is_needed = scanned
        .iter()
        .flat_map(|it| &it.attachments)
        .any(|it| !it.found.is_empty());
    let all = (0..session.consumer.graph.stacks.len()).map(|at| Target::new(session.consumer, at));
    let others = all.filter(|target| is_needed && !scanned.iter().any(|it| it.id == *target.id()));
    let read = async |target: Target| StackReport {
        attachments: attachments_in_state(session, &target).await,
        ..StackReport::new(target.id())
    };
    session.each(others, read).await
}
