//! The stacks that a checkout affects, for a caller that needs nothing else of the checkout.

use std::sync::Arc;

use yiac_config::{Disk, Recording};
use yiac_error::Error;
use yiac_host::Host;
use yiac_pipeline::{AffectedStack, Baseline, Commits, HasCode, Revision, Snapshot, find_affected};
use yiac_types::{CommitId, Fingerprint};

use super::suspects::has_same_answer;
use super::{Other, Part, scan};
use crate::baseline::GitHistory;
use crate::commit::Commit;
use crate::{Consumer, Git, Minimums};

/// A checkout, compared with a commit.
pub struct Change {
    /// Has every stack's ID, but may have left out the rest of those that the change cannot reach.
    pub checkout: &'static Consumer,
    pub affected: Vec<AffectedStack>,
}

impl Change {
    /// `open` loads a part of the checkout. With no `base`, every stack is affected.
    ///
    /// A mistake in a stack that is left out is not found.
    pub fn find(
        git: &Git,
        base: Option<CommitId>,
        open: impl FnOnce(&Part) -> Result<&'static Consumer, Error>,
    ) -> Result<Self, Error> {
        let Git { root, host } = *git;
        let Some(base) = base else {
            let checkout = checked(open(&Part::default())?, host)?;
            let head = checkout.snapshot();
            let commits = GitHistory {
                consumer: checkout,
                host,
            };
            let baseline = Baseline::at_merge_base(&commits, None, &head)?;
            let affected = find_affected(&head, &baseline, None);
            return Ok(Self { checkout, affected });
        };
        let commit = git.tree(&base)?;
        let disk = Disk::open(root).map_err(|error| Error::file(root, error))?;
        let part = scan::part_in_reach(&disk, &commit);
        let mut checkout = open(&part)?;
        let is_enough = !part.is_whole() && !modules_differ(checkout, &commit, host);
        let narrow = is_enough.then(|| checkout.narrowly(commit, host)).flatten();
        let other = if let Some(other) = narrow {
            tracing::debug!("{} environments are not loaded", part.environments.len());
            Arc::new(other)
        } else {
            if !part.is_whole() {
                let platform = checkout.platform.clone();
                let whole = Consumer::open(root, platform, host, Minimums::RequiredInCi)?;
                checkout = Box::leak(Box::new(whole));
            }
            checked(checkout, host)?.other(&base, host)?
        };

        let head = own_snapshot(checkout, &other);
        let commits = WithBase {
            history: GitHistory {
                consumer: checkout,
                host,
            },
            base: other.snapshot(|| head.clone()),
        };
        let baseline = Baseline::at_merge_base(&commits, Some(base), &head)?;
        let affected = find_affected(&head, &baseline, None);
        Ok(Self { checkout, affected })
    }
}

impl Consumer {
    /// The stacks that a pull request from `base` would destroy.
    pub fn deleted_since(&self, base: CommitId, host: &Host) -> Result<Vec<AffectedStack>, Error> {
        let (head, consumer) = (self.snapshot(), self);
        let baseline = Baseline::at_merge_base(&GitHistory { consumer, host }, Some(base), &head)?;
        let mut affected = find_affected(&head, &baseline, None);
        affected.retain(|stack| stack.deleted_at.is_some());
        Ok(affected)
    }
}

fn checked(checkout: &'static Consumer, host: &Host) -> Result<&'static Consumer, Error> {
    checkout.select(&[], &checkout.root, host).map(|_| checkout)
}

/// A stack that was left out may use any of the repository's own modules, and a module may read any file.
fn modules_differ(checkout: &Consumer, commit: &Commit, host: &Host) -> bool {
    let own = checkout.tree.list("modules").unwrap_or_default();
    let is_own = |name: &str| own.iter().any(|it| it.name == name);
    let recording = Recording::new(&*checkout.tree);
    checkout.catalog_in(&recording, host, &is_own);
    let lookups = recording.into_lookups();
    !(lookups.iter()).all(|it| has_same_answer(&*checkout.tree, commit, it))
}

/// The checkout's stacks. Rendering one is slow, so those that are known to be the same at `other` get one fingerprint.
fn own_snapshot(checkout: &Consumer, other: &Other) -> Snapshot {
    let is_suspect = |at: usize| match other {
        Other::Same => false,
        Other::Part { suspects, .. } => suspects.contains(&at),
        Other::Whole(_) => true,
    };
    let mut snapshot = checkout.snapshot_with(|at| match is_suspect(at) {
        true => checkout.graph.fingerprint(at),
        false => Some(Fingerprint::new("unchanged")),
    });
    // The checkout has no mistakes, so only a stand-in lacks settings.
    let stacks = checkout.graph.stacks.iter();
    for stand_in in stacks.filter(|it| it.resolved.is_none()) {
        snapshot.remove(&stand_in.id);
    }
    snapshot
}

/// Git's history, of which only the base's stacks are asked for.
struct WithBase<'a> {
    history: GitHistory<'a>,
    base: Snapshot,
}

impl Commits for WithBase<'_> {
    fn is_ancestor(&self, older: Revision, newer: Revision) -> Result<bool, Error> {
        self.history.is_ancestor(older, newer)
    }

    fn snapshot(&self, _base: &CommitId) -> Result<Snapshot, Error> {
        Ok(self.base.clone())
    }

    fn code_at(&self, revision: Revision) -> Result<HasCode<'_>, Error> {
        self.history.code_at(revision)
    }
}
