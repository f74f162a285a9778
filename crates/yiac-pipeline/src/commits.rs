//! What the decisions ask of git. `yiac-repo` answers from a checkout, and the simulation from its model.

use yiac_error::Error;
use yiac_types::CommitId;

use crate::Snapshot;

#[derive(Clone, Copy)]
pub enum Revision<'a> {
    /// What the run has checked out.
    Head,
    Commit(&'a CommitId),
}

/// Says whether a folder holds a root module or a Terragrunt unit.
pub type HasCode<'a> = Box<dyn Fn(&str) -> bool + 'a>;

pub trait Commits {
    /// A commit is its own ancestor. A commit that the clone lacks is nobody's.
    fn is_ancestor(&self, older: Revision, newer: Revision) -> Result<bool, Error>;

    /// Loads a commit's stacks, which may fetch the modules that it names. So ask only for reviewed commits.
    fn snapshot(&self, commit: &CommitId) -> Result<Snapshot, Error>;

    fn code_at(&self, revision: Revision) -> Result<HasCode<'_>, Error>;
}
