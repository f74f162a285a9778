//! The model's commits, as a run's checkout shows them.

use yiac_error::Error;
use yiac_types::CommitId;

use super::world::{World, sha, snapshot};
use crate::{Commits, HasCode, Revision, Snapshot};

pub struct Checkout<'a> {
    pub world: &'a World,
    pub head: usize,
}

impl Checkout<'_> {
    /// Panics at a commit that the default branch never pointed at.
    fn place(&self, revision: Revision) -> usize {
        let Revision::Commit(commit) = revision else {
            return self.head;
        };
        let place = commit.parse().ok();
        place
            .filter(|at| self.world.tips.contains(at) && sha(*at) == *commit)
            .unwrap_or_else(|| panic!("the unreviewed commit {commit} was loaded"))
    }
}

impl Commits for Checkout<'_> {
    fn is_ancestor(&self, older: Revision, newer: Revision) -> Result<bool, Error> {
        Ok(self.place(older) <= self.place(newer))
    }

    fn snapshot(&self, commit: &CommitId) -> Result<Snapshot, Error> {
        Ok(snapshot(
            &self.world.commits[self.place(Revision::Commit(commit))],
        ))
    }

    /// The model has only YAML stacks.
    fn code_at(&self, _: Revision) -> Result<HasCode<'_>, Error> {
        Ok(Box::new(|_| false))
    }
}
