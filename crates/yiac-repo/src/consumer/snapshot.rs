//! Sums up a consumer's stacks for the pipeline's decisions.

use std::collections::BTreeSet;

use rayon::prelude::*;
use yiac_pipeline::{Guard, Snapshot, Summary};
use yiac_types::{Fingerprint, StackId};

use crate::Consumer;

impl Consumer {
    /// What the pipeline's decisions need to know of every stack.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(|at| self.graph.fingerprint(at))
    }

    pub(crate) fn snapshot_with(
        &self,
        fingerprint: impl Fn(usize) -> Option<Fingerprint> + Sync,
    ) -> Snapshot {
        let all = (0..self.graph.stacks.len()).into_par_iter();
        all.map(|at| self.summary(at, fingerprint(at))).collect()
    }

    pub(crate) fn summaries(&self, stacks: &BTreeSet<usize>) -> Snapshot {
        let summary = |&at: &usize| self.summary(at, self.graph.fingerprint(at));
        stacks.par_iter().map(summary).collect()
    }

    fn summary(&self, at: usize, fingerprint: Option<Fingerprint>) -> (StackId, Summary) {
        let stacks = &self.graph.stacks;
        let (stack, resolved) = (&stacks[at], stacks[at].resolved.as_ref());
        let is_read = stack.source.existing().is_none_or(|it| it.is_loaded());
        let summary = Summary {
            environment: stack.environment().to_owned(),
            fingerprint,
            folder: stack
                .source
                .existing()
                .map(|code| code.declared.path.clone()),
            unknown_path: stack
                .source
                .existing()
                .and_then(|code| code.always_affected()),
            backend: resolved.filter(|_| is_read).map(|it| it.backend.clone()),
            needs: stack
                .needs
                .keys()
                .map(|&other| stacks[other].id.clone())
                .collect(),
            upstreams: stack
                .upstreams
                .iter()
                .map(|&other| stacks[other].id.clone())
                .collect(),
            entries: stack.entries().collect(),
            runner: resolved.and_then(|it| it.settings.runner.clone()),
            guard: resolved.map(Guard::of).unwrap_or_default(),
        };
        (stack.id.clone(), summary)
    }
}
