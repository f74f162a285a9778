//! The objects in the cloud that a plan takes over or deletes, so that two stacks' plans can be compared.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Finding, Place, Safe, StackReport, Status};

/// The `policy` of the findings made here. No gate has it, so no waiver lifts one.
const POLICY: &str = "ownership";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Objects {
    pub imported: Vec<Object>,
    pub deleted: Vec<Object>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Object {
    /// Its type and its ID.
    pub identity: Safe,
    /// The accounts that it may be in. None where the ID is the same from every account, or they are not known.
    pub accounts: BTreeSet<String>,
    pub address: Safe,
    pub label: Safe,
    pub place: Option<Place>,
}

/// Whether two sets of accounts may have one in common.
pub(crate) fn may_overlap(one: &BTreeSet<String>, other: &BTreeSet<String>) -> bool {
    one.is_empty() || other.is_empty() || !one.is_disjoint(other)
}

impl Objects {
    pub fn is_empty(&self) -> bool {
        self.imported.is_empty() && self.deleted.is_empty()
    }
}

impl Object {
    fn is_same(&self, other: &Self) -> bool {
        self.identity == other.identity && may_overlap(&self.accounts, &other.accounts)
    }
}

impl StackReport {
    /// Blocks this stack if it deletes what `stack` imports, or imports what that deletes. `stack` may be itself.
    pub fn refuse_contested(&mut self, stack: &str, theirs: &Objects) {
        let (own, is_itself) = (self.objects.clone(), self.id == *stack);
        // An object may be imported and replaced at one address, and the plan says so.
        let find = |among: &'_ [Object], object: &Object| {
            among
                .iter()
                .find(|it| it.is_same(object) && !(is_itself && it.address == object.address))
                .cloned()
        };
        for object in &own.deleted {
            if let Some(importer) = find(&theirs.imported, object) {
                self.refuse_delete(object, stack, &importer.label);
            }
        }
        for object in own.imported.iter().filter(|_| !is_itself) {
            if let Some(deleter) = find(&theirs.deleted, object) {
                let message = format!(
                    "This imports what `{stack}` deletes as `{}`. List that entry under `forget` there.",
                    deleter.label
                );
                self.refuse(object, &message);
            }
        }
    }

    /// Blocks the delete of an object that the entry `importer` of `stack` imports.
    pub fn refuse_delete(&mut self, object: &Object, stack: &str, importer: &str) {
        let remedy = match self.id == *stack {
            true => "Give that entry a `moved_from` instead.",
            false => "List this entry under `forget`, which lets it go without destroying it.",
        };
        self.refuse(
            object,
            &format!("This deletes what `{stack}` imports as `{importer}`. {remedy}"),
        );
    }

    fn refuse(&mut self, object: &Object, message: &str) {
        let is_known = self
            .findings
            .iter()
            .any(|it| *it.policy == *POLICY && it.address == object.address);
        if is_known || matches!(self.status, Status::Applied | Status::Failed) {
            return;
        }
        let Object {
            address,
            label,
            place,
            ..
        } = object.clone();
        self.findings.push(Finding {
            address,
            label,
            place,
            ..Finding::general(POLICY, message, true)
        });
        self.status = Status::Blocked;
    }
}

/// Blocks both sides wherever one of these plans imports what one deletes.
pub fn refuse_contested(stacks: &mut [StackReport]) {
    let concerned = stacks.iter().filter(|stack| !stack.objects.is_empty());
    let all: Vec<_> = concerned
        .map(|stack| (stack.id.clone(), stack.objects.clone()))
        .collect();
    for stack in stacks.iter_mut().filter(|stack| !stack.objects.is_empty()) {
        all.iter()
            .for_each(|(other, objects)| stack.refuse_contested(other, objects));
    }
}
