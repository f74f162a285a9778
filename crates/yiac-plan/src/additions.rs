//! What is attached to an entry in the cloud, though no stack declares it. No plan shows it, and no apply removes it.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::objects::may_overlap;
use crate::{Place, Report, Safe, StackReport, Status};

/// One stack's part of a scan. Only all the stacks' parts together tell an addition from another stack's work.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Attachments {
    /// The accounts that the stack works in, as far as they are known.
    pub accounts: BTreeSet<String>,
    /// The key of each thing that the stack attaches, to its own entries or to others'.
    pub declared: BTreeSet<String>,
    /// What its entries have beyond that.
    pub found: Vec<Found>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Found {
    pub key: String,
    pub addition: Addition,
    pub is_ignored: bool,
    /// What the report says of the `drift.ignore` rule that covers it, or that did until it expired.
    pub note: Option<Safe>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Addition {
    pub address: Safe,
    pub label: Safe,
    pub place: Option<Place>,
    /// Such as `ingress tcp 22 from 0.0.0.0/0`.
    pub what: Safe,
}

impl Addition {
    pub const REMEDY: &str = "no apply removes it, so declare it or remove it by hand";
}

impl Report {
    /// Keeps as additions what no stack declares. `unscanned` are the repository's other stacks.
    pub fn settle_additions(&mut self, mut unscanned: Vec<StackReport>) {
        let stacks = self.stacks.iter_mut().chain(&mut unscanned);
        let parts: Vec<_> = stacks
            .map(|stack| (stack.id.clone(), stack.attachments.take()))
            .collect();
        let mut declarers: HashMap<_, Vec<_>> = HashMap::new();
        for part in parts.iter().filter_map(|(_, part)| part.as_ref()) {
            part.declared
                .iter()
                .for_each(|key| declarers.entry(key).or_default().push(&part.accounts));
        }
        for (stack, (_, part)) in self.stacks.iter_mut().zip(&parts) {
            let Some(Attachments {
                accounts, found, ..
            }) = part
            else {
                continue;
            };
            let is_declared = |key: &String| {
                declarers
                    .get(key)
                    .is_some_and(|all| all.iter().any(|it| may_overlap(it, accounts)))
            };
            for found in found.iter().filter(|it| !is_declared(&it.key)) {
                stack.notes.extend(
                    found
                        .note
                        .clone()
                        .filter(|note| !stack.notes.contains(note)),
                );
                stack
                    .additions
                    .extend((!found.is_ignored).then(|| found.addition.clone()));
            }
            if stack.status == Status::Unchanged && !stack.additions.is_empty() {
                stack.status = Status::Changes;
            }
        }
        let unread = parts.iter().find(|(_, part)| part.is_none());
        if let Some((id, _)) =
            unread.filter(|_| self.stacks.iter().any(|stack| !stack.additions.is_empty()))
        {
            let note = format!(
                "Not every state was read, so an addition may belong to a stack such as `{id}`."
            );
            self.notes.push(Safe::from_input(note));
        }
    }
}
