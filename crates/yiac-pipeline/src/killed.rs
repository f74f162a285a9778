//! Apply jobs that died without a word, and so may have made what no state knows of.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use yiac_types::StackId;

use crate::{ApplyHistory, ApplyJob, Applying};

/// The jobs among these payloads that began to apply, and have stored no evidence.
pub fn unfinished(payloads: &[Value]) -> Vec<Applying> {
    let evidence = payloads
        .iter()
        .filter(|payload| payload["kind"] == "evidence");
    let finished: Vec<_> = evidence
        .filter_map(|payload| ApplyJob::deserialize(&payload["job"]).ok())
        .collect();
    let begun = payloads
        .iter()
        .filter_map(|payload| Applying::deserialize(payload).ok());
    begun
        .filter(|applying| !finished.contains(&applying.job))
        .collect()
}

/// Each stack that an unfinished job had and that no run has found in sync since, with the job's run.
pub fn killed(unfinished: &[Applying], history: &ApplyHistory) -> BTreeMap<StackId, u64> {
    let mut found = BTreeMap::new();
    for open in history
        .open
        .iter()
        .chain(&history.hinted)
        .filter(|open| !open.is_running)
    {
        let stacks = unfinished
            .iter()
            .filter(|it| it.job.run == open.started.run)
            .flat_map(|it| &it.stacks);
        found.extend(
            stacks
                .filter(|id| open.started.stacks.contains(id))
                .map(|id| (id.clone(), open.started.run)),
        );
    }
    found
}
