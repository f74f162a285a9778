//! The objects in the cloud that a plan takes over or deletes, so that two stacks' plans can be compared.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use yiac_types::StackId;

use crate::{Action, Finding, Place, Safe, StackReport, Status};

/// The `policy` of the findings made here. No gate has it, so no waiver lifts one.
const POLICY: &str = "ownership";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Objects {
    pub imported: Vec<Object>,
    pub deleted: Vec<Object>,
    /// What the state holds from moves that no `moved_from` finishes: each object's source, and its address there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stranded: Vec<(StackId, Safe)>,
    /// The other stacks whose states an apply of this plan writes, to move objects to or from them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partners: Vec<StackId>,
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
        self.imported.is_empty()
            && self.deleted.is_empty()
            && self.stranded.is_empty()
            && self.partners.is_empty()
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
        self.refuse_remaking(stack, &theirs.stranded);
    }

    /// Blocks the create of an object that this stack has handed to `stack`, as a revert would bring about.
    fn refuse_remaking(&mut self, stack: &str, stranded: &[(StackId, Safe)]) {
        let message = format!(
            "This makes anew what was half moved to `{stack}`. Put the `moved_from` back, and let that move finish."
        );
        for (source, address) in stranded {
            let mut creates = self.changes.iter().filter(|it| it.action == Action::Create);
            if let Some(change) = creates.find(|it| *source == self.id && it.address == *address) {
                let object = Object {
                    identity: Safe::default(),
                    accounts: BTreeSet::new(),
                    address: address.clone(),
                    label: change.label.clone(),
                    place: change.place.clone(),
                };
                self.refuse(&object, &message);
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

/// Points out an entry that one stack deletes while a sibling creates it, which is how a move looks.
pub(crate) fn move_hint(stacks: &[StackReport]) -> Option<String> {
    let entries = |action: Action| {
        stacks.iter().flat_map(move |stack| {
            let environment = stack.id.rsplit_once('/').map_or("", |it| it.0);
            // In an existing stack, a resource's label is its address.
            let changes = stack
                .left()
                .filter(move |it| it.action == action && !it.is_output && it.label != it.address);
            changes.map(move |it| ((environment, it.entry()), &stack.id))
        })
    };
    let deleted: HashMap<_, _> = entries(Action::Delete).collect();
    entries(Action::Create).find_map(|(key, new)| {
        let (old, entry) = (deleted.get(&key).filter(|old| **old != new)?, key.1);
        Some(format!(
            "`{entry}` is deleted in `{old}` and created in `{new}`. If that is a move, give the new entry `moved_from: {old}:{entry}`."
        ))
    })
}

/// A move writes two states, so it does not begin while either stack is blocked.
fn block_partners(stacks: &mut [StackReport]) {
    loop {
        let blocked = stacks.iter().filter(|it| it.status == Status::Blocked);
        let blocked: BTreeSet<_> = blocked.map(|it| it.id.clone()).collect();
        let mut changing = stacks.iter_mut().filter(|it| it.status == Status::Changes);
        let found = changing.find_map(|stack| {
            let partner = stack
                .objects
                .partners
                .iter()
                .find(|it| blocked.contains(*it));
            Some((partner?.clone(), stack))
        });
        let Some((partner, stack)) = found else {
            return;
        };
        let message = format!("This moves objects to or from `{partner}`, which is blocked.");
        stack
            .findings
            .push(Finding::general(POLICY, &message, true));
        stack.status = Status::Blocked;
    }
}

/// Blocks both sides wherever one of these plans imports what one deletes, and both ends of a move if one is blocked.
pub fn refuse_contested(stacks: &mut [StackReport]) {
    let concerned = stacks.iter().filter(|stack| !stack.objects.is_empty());
    let all: Vec<_> = concerned
        .map(|stack| (stack.id.clone(), stack.objects.clone()))
        .collect();
    let has_stranded = all.iter().any(|(_, objects)| !objects.stranded.is_empty());
    for stack in stacks
        .iter_mut()
        .filter(|it| has_stranded || !it.objects.is_empty())
    {
        all.iter()
            .for_each(|(other, objects)| stack.refuse_contested(other, objects));
    }
    block_partners(stacks);
}
