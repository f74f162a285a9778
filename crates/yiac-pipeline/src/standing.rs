//! Where a run's commit stands on the default branch, which may have moved since the run began.

use yiac_error::Error;
use yiac_types::CommitId;

use crate::Revision::{Commit, Head};
use crate::{ApplyHistory, Commits};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Standing {
    #[default]
    Newest,
    /// The branch has a newer commit, which has not begun to apply.
    Behind,
    /// A newer commit has begun to apply, or a force push removed the run's commit. Its records would only mislead.
    Superseded,
}

impl Standing {
    /// `own` is the run's commit, and `tip` is the default branch's now.
    pub fn find(
        commits: &dyn Commits,
        history: &ApplyHistory,
        own: &CommitId,
        tip: &CommitId,
    ) -> Result<Self, Error> {
        if !commits.is_ancestor(Head, Commit(tip))? {
            tracing::debug!("the run is superseded: its commit is no longer on the default branch");
            return Ok(Self::Superseded);
        }
        for recorded in history.commits() {
            if !commits.is_ancestor(Commit(recorded), Head)?
                && commits.is_ancestor(Commit(recorded), Commit(tip))?
            {
                tracing::debug!(
                    "the run is superseded: the later commit {recorded} has begun to apply"
                );
                return Ok(Self::Superseded);
            }
        }
        Ok(if tip == own {
            Self::Newest
        } else {
            Self::Behind
        })
    }
}
