//! Answers the pipeline's questions about commits, from a consumer's clone.

use yiac_error::Error;
use yiac_host::Host;
use yiac_pipeline::{Baseline, Commits, HasCode, Revision, Snapshot};
use yiac_stack::WithUnits;
use yiac_types::CommitId;

use crate::{Consumer, folder_in_repository};

pub struct GitHistory<'a> {
    pub consumer: &'a Consumer,
    pub host: &'a Host,
}

fn name(revision: Revision<'_>) -> &str {
    match revision {
        Revision::Head => "HEAD",
        Revision::Commit(commit) => commit,
    }
}

impl Commits for GitHistory<'_> {
    fn is_ancestor(&self, older: Revision, newer: Revision) -> Result<bool, Error> {
        self.consumer
            .git(self.host)
            .is_ancestor(name(older), name(newer))
    }

    fn snapshot(&self, commit: &CommitId) -> Result<Snapshot, Error> {
        self.consumer.snapshot_at(commit, self.host)
    }

    fn code_at(&self, revision: Revision) -> Result<HasCode<'_>, Error> {
        let home = folder_in_repository(&self.consumer.root);
        Ok(match revision {
            Revision::Head => {
                let tree = &*self.consumer.tree;
                Box::new(move |folder| WithUnits::new(tree, &home).may_have_code(folder))
            }
            Revision::Commit(commit) => {
                let tree = crate::submodules::tree_at(&self.consumer.git(self.host), commit)?;
                Box::new(move |folder| WithUnits::new(&*tree, &home).may_have_code(folder))
            }
        })
    }
}

/// Compares every environment with the merge base of `commit` and HEAD.
pub fn since(
    consumer: &Consumer,
    host: &Host,
    commit: Option<&CommitId>,
    head: &Snapshot,
) -> Result<Baseline, Error> {
    let base = match commit {
        Some(commit) => consumer.git(host).merge_base(commit)?,
        None => None,
    };
    Baseline::at_merge_base(&GitHistory { consumer, host }, base, head)
}
