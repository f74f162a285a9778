//! Works out what a failed apply made, and what it left.

use std::collections::{BTreeSet, HashMap};

use yiac_engine::{Event, Operation, State};
use yiac_plan::{Action, Change, Redactor, Safe, StackReport};

/// How many changes a note names before it counts the rest.
const NAMED: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Reached {
    Done,
    /// The first half of a replacement.
    OldDeleted,
    NewCreated,
    /// The provider was asked, and did not say that it had finished.
    Begun,
    NotBegun,
}

/// How many operations make up a change. Moves, imports and `forget` take none: they only alter the state.
fn operations(change: &Change) -> usize {
    match change.action {
        Action::Replace | Action::ReplaceAhead => 2,
        Action::Create | Action::Update | Action::Delete | Action::Supersede | Action::Invoke => 1,
        Action::Keep | Action::Forget | Action::Record => 0,
    }
}

/// The engine's events do not tell an object that a replacement left behind from the present one.
fn instance(change: &Change) -> &str {
    change
        .address
        .split(" (deposed ")
        .next()
        .unwrap_or_default()
}

/// Records in `report` how far its changes got. `saved` is the state after the apply, if it could be read.
pub(super) fn account_for(
    report: &mut StackReport,
    events: &[Event],
    saved: Option<&State>,
    redactor: &Redactor,
) {
    // Each address at which something began, with the operations that finished there.
    let mut seen: HashMap<String, Vec<Operation>> = HashMap::new();
    for event in events {
        let entry = seen
            .entry(event.address.redact_address(redactor).to_string())
            .or_default();
        entry.extend(event.is_done.then_some(event.operation));
    }
    let in_state: Option<BTreeSet<_>> = saved.map(|state| {
        state
            .instances()
            .map(|it| it.address.redact_address(redactor))
            .collect()
    });
    let changes: Vec<_> = report
        .changes
        .iter()
        .filter(|change| !change.is_output)
        .collect();
    let mut needed: HashMap<&str, usize> = HashMap::new();
    changes
        .iter()
        .for_each(|change| *needed.entry(instance(change)).or_default() += operations(change));

    let reached = |change: &Change| {
        let is_in_state = in_state.as_ref().map(|all| all.contains(&change.address));
        match (change.action, seen.get(instance(change)).map(Vec::as_slice)) {
            (Action::Keep, _)
                if is_in_state == Some(true)
                    && (change.moved_from.is_some() || change.import_id.is_some()) =>
            {
                Reached::Done
            }
            // Any state that this apply saved has it.
            (Action::Record, _) if saved.is_some() && !events.is_empty() => Reached::Done,
            (Action::Forget, _) if is_in_state == Some(false) => Reached::Done,
            (Action::Keep | Action::Forget, _) | (_, None) => Reached::NotBegun,
            (_, Some(finished)) if finished.len() >= needed[instance(change)] => Reached::Done,
            (Action::Replace, Some([Operation::Delete])) => Reached::OldDeleted,
            (Action::ReplaceAhead, Some([Operation::Create])) => Reached::NewCreated,
            _ => Reached::Begun,
        }
    };
    let changes: Vec<_> = changes
        .into_iter()
        .map(|change| (change, reached(change)))
        .collect();
    let with = |wanted: Reached| {
        changes
            .iter()
            .filter(move |(_, reached)| *reached == wanted)
            .map(|(it, _)| *it)
    };
    let note = |(wanted, title): (Reached, &str)| {
        let mut named: Vec<_> = with(wanted)
            .take(NAMED)
            .map(|it| format!("{} `{}`", it.verb(), it.label))
            .collect();
        named.extend(
            with(wanted)
                .nth(NAMED)
                .map(|_| format!("and {} more", with(wanted).count() - NAMED)),
        );
        (!named.is_empty()).then(|| Safe::from_input(format!("{title}: {}.", named.join(", "))))
    };
    let groups = [
        (
            Reached::OldDeleted,
            "The old one is deleted, and the new one is not ready",
        ),
        (
            Reached::NewCreated,
            "The new one is made, and the old one is not deleted",
        ),
        (
            Reached::Begun,
            "Begun and not finished, so perhaps partly done",
        ),
        (Reached::Done, "Done"),
        (Reached::NotBegun, "Not begun"),
    ];
    let notes: Vec<_> = groups.into_iter().filter_map(note).collect();
    report.finished = with(Reached::Done)
        .map(|change| change.address.clone())
        .collect();
    report.notes.push(Safe::literal(
        "The apply stopped part way. The next plan shows what is left.",
    ));
    report.notes.extend(notes);
}
