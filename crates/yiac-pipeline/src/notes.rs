//! What a run's report says about the records that it read.

use std::collections::BTreeSet;

use yiac_plan::{Run, Safe};
use yiac_types::CommitId;

use crate::{ApplyHistory, Baseline};

const DEPLOYMENTS_NAMED: usize = 5;

/// Names the records that were not believed.
pub(crate) fn passed_over_note(history: &ApplyHistory) -> Option<Safe> {
    let mut named: Vec<_> = history
        .passed_over
        .iter()
        .take(DEPLOYMENTS_NAMED)
        .map(|id| format!("deployment {id}"))
        .collect();
    let more = history.passed_over.len() - named.len();
    named.extend((more > 0).then(|| format!("{more} more")));
    (!named.is_empty()).then(|| {
        Safe::from_input(format!(
            "Every stack is planned, because no run of this pipeline vouches for these records: {}. Their proof may have expired, an earlier release may have written them, or they may be false.",
            named.join(", ")
        ))
    })
}

/// Names the applied commits that a force push removed.
pub(crate) fn lost_notes(history: &ApplyHistory, baseline: &Baseline) -> Vec<Safe> {
    let lost = history
        .commits()
        .into_iter()
        .filter(|commit| !baseline.snapshots.contains_key(*commit));
    let note = |commit: &CommitId| {
        format!(
            "Commit {commit:.7} was applied, but is no longer in the branch's history. Any stack that only it had is not tracked."
        )
    };
    lost.map(note).map(Safe::from_input).collect()
}

/// Names the earlier runs that this one may have to wait for.
pub(crate) fn queue_notes(run: &Run, history: &ApplyHistory) -> Vec<Safe> {
    let older: BTreeSet<_> = history
        .open
        .iter()
        .filter(|open| open.is_running)
        .map(|open| open.started.run)
        .collect();
    let note = |id| {
        format!(
            "An earlier run has not ended, and may hold the apply queue until it is approved, rejected or cancelled: {}",
            Run { id, ..run.clone() }.url()
        )
    };
    older.into_iter().map(note).map(Safe::from_input).collect()
}
