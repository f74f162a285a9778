//! Whether the plan of an apply job is the one that was approved.

use yiac_plan::{Problem, Safe, StackReport, Status, difference};

use super::approval::RERUN;
use crate::Error;

const DIFFERENCES_SHOWN: usize = 20;

pub(super) fn differences(then: &StackReport, now: &StackReport) -> Vec<String> {
    let mut found = difference(&then.changes, &now.changes);
    let more = found.split_off(found.len().min(DIFFERENCES_SHOWN)).len();
    found.extend((more > 0).then(|| format!("and {more} more")));
    found.extend((then.state != now.state).then(|| "its state is elsewhere".to_owned()));
    found.extend(
        (then.fingerprint != now.fingerprint).then(|| "its code, settings or secrets' names differ".to_owned()),
    );
    found
}

/// Refuses a plan that is not the approved one.
pub fn check_plan(approved: &StackReport, now: &StackReport) -> Result<(), Error> {
    if approved.status == Status::Changes && approved.is_consistent() && approved.seal() == now.seal() {
        return Ok(());
    }
    let help = format!(
        "The cloud or the state changed during the wait, or a value depends on the time or the identity. {RERUN}"
    );
    let detail = Safe::new(differences(approved, now).join("\n").replace('`', ""));
    Err(Error::Blocked(
        Problem { detail, ..Problem::new("The plan is no longer the approved one, so nothing was applied.", help) }
            .into(),
    ))
}
