//! Whether the plan of an apply job is the one that was approved.

use yiac_error::Error;
use yiac_plan::{Difference, Problem, Safe, StackReport, Status, volatile_item};

use crate::approval::RERUN;

const DIFFERENCES_SHOWN: usize = 20;

pub(super) fn differences(then: &StackReport, now: &StackReport) -> Vec<String> {
    let mut found: Vec<_> = yiac_plan::differences(&then.changes, &now.changes)
        .iter()
        .map(ToString::to_string)
        .collect();
    let more = found.split_off(found.len().min(DIFFERENCES_SHOWN)).len();
    found.extend((more > 0).then(|| format!("and {more} more")));
    found.extend((then.state != now.state).then(|| "its state is elsewhere".to_owned()));
    found.extend(
        (then.fingerprint != now.fingerprint)
            .then(|| "its code, settings or secrets' names differ".to_owned()),
    );
    found
}

/// The lines that would let this plan apply, if it differs from the approved one only in values.
fn volatile_setting(then: &StackReport, now: &StackReport) -> String {
    let item = |difference: &Difference| match difference {
        Difference::Values { now: change, paths } => {
            Some(format!("\n  - {}", volatile_item(&now.id, change, paths)))
        }
        _ => None,
    };
    let items: Option<Vec<_>> = yiac_plan::differences(&then.changes, &now.changes)
        .iter()
        .map(item)
        .collect();
    let items = items.filter(|items| (1..=DIFFERENCES_SHOWN).contains(&items.len()));
    let lead =
        "If these values differ in every plan, as a time does, add this to the stack's settings:";
    items
        .map(|items| format!("\n\n{lead}\nvolatile:{}", items.concat()))
        .unwrap_or_default()
}

/// Refuses a plan that is not the approved one.
pub(crate) fn check_plan(approved: &StackReport, now: &StackReport) -> Result<(), Error> {
    if approved.status == Status::Changes
        && approved.is_consistent()
        && approved.approval_key() == now.approval_key()
    {
        return Ok(());
    }
    let help = format!(
        "The cloud or the state changed during the wait, or a value depends on the time or the identity. {RERUN}"
    );
    let detail = Safe::from_input(
        differences(approved, now).join("\n").replace('`', "") + &volatile_setting(approved, now),
    );
    Err(Error::Blocked(
        Problem {
            detail,
            ..Problem::new(
                "The plan is no longer the approved one, so nothing was applied.",
                help,
            )
        }
        .into(),
    ))
}
