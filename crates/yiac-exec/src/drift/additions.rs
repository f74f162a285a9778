//! Finds what is attached to a stack's catalog entries, and what the stack itself attaches.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_error::place;
use yiac_gates::names;
use yiac_plan::{Addition, Attachments, Found, Plan, Safe, StackReport};

use super::attachments::{Attachment, declared, listed};
use super::ruling;
use crate::describe::label;
use crate::ownership::{accounts, resources, text};
use crate::{Connected, Session, Target};

/// The keys of all that the stack's state declares.
fn declared_in_state(stack: &Connected) -> BTreeSet<String> {
    let all = stack.state.0["resources"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|it| it["mode"] == "managed");
    let of = |resource: &Value| -> Vec<_> {
        let instances = resource["instances"].as_array().into_iter().flatten();
        instances
            .flat_map(|it| declared(text(resource, "type"), &it["attributes"]))
            .collect()
    };
    all.flat_map(of).map(|it| it.key()).collect()
}

/// The stack's part of a scan. It rests on what is declared, so an apply that refreshes the state does not hide anything.
pub fn attachments(target: &Target, stack: &Connected, plan: &Plan) -> Attachments {
    let ignored = target
        .resolved()
        .map_or(&[][..], |it| &it.settings.drift.ignore);
    let mut keys = declared_in_state(stack);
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
                label: plan.redactor.address(&label(address)),
                place: stack.root.origin(address).map(|origin| place(&origin.span)),
                what: plan.redactor.text(format!("{attribute} {item}").trim_end()),
            };
            let entry = crate::describe::enclosing_entry(&addition.address);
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
        accounts: accounts(target, stack),
        declared: keys,
        found,
    }
}

impl Session<'_> {
    /// What a stack that has no plan declares. `None` if its state cannot be read.
    pub(super) async fn attachments_in_state(&self, target: &Target<'_>) -> Option<Attachments> {
        let stack = self.connect(target).await.ok();
        self.progress.finish(target.id(), &Safe::default());
        stack.map(|it| Attachments {
            accounts: accounts(target, &it),
            declared: declared_in_state(&it),
            found: vec![],
        })
    }

    /// The stacks that a scan left out, if it found something that one of them may have attached.
    pub async fn unscanned(&self, scanned: &[StackReport]) -> Vec<StackReport> {
        let is_needed = scanned
            .iter()
            .flat_map(|it| &it.attachments)
            .any(|it| !it.found.is_empty());
        let all = (0..self.consumer.graph.stacks.len()).map(|at| Target::new(self.consumer, at));
        let others =
            all.filter(|target| is_needed && !scanned.iter().any(|it| it.id == *target.id()));
        let read = async |target: Target| StackReport {
            attachments: self.attachments_in_state(&target).await,
            ..StackReport::new(target.id())
        };
        self.each(others, read).await
    }
}
