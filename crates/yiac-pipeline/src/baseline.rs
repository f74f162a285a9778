//! What a run's commit is compared with: the merge base of a change, or each environment's last complete apply.

use std::collections::{BTreeMap, BTreeSet};

use yiac_error::Error;
use yiac_types::{CommitId, EnvironmentId, StackId};

use crate::let_go::tracked_stacks;
use crate::{ApplyHistory, Base, Commits, Reason, Revision, Snapshot, Summary, Trust};

#[derive(Default)]
pub struct Baseline {
    /// The commit that each environment is compared with.
    pub(crate) bases: BTreeMap<EnvironmentId, Base>,
    /// The stacks that an apply began on and that no run has found in sync since, with that apply's commit; newest
    /// first.
    pub(crate) started: Vec<(StackId, CommitId)>,
    /// The stacks of each earlier commit. A commit that a force push removed has no snapshot.
    pub(crate) snapshots: BTreeMap<CommitId, Snapshot>,
    /// This run's version of the platform.
    platform: String,
    /// The reason to give for an environment that has no base.
    without_base: Reason,
    /// The environments whose stacks are all affected, because their records are not confirmed.
    doubted: BTreeSet<EnvironmentId>,
    /// The stacks that a change adds for folders which had code at its merge base.
    adopted: BTreeSet<StackId>,
}

impl Baseline {
    /// Compares every environment with one commit. `base` is `None` if the change shares no history with its target.
    pub fn at_merge_base(
        commits: &dyn Commits,
        base: Option<CommitId>,
        head: &Snapshot,
    ) -> Result<Self, Error> {
        let Some(commit) = base else {
            return Ok(Self {
                without_base: Reason::NoCommonCommit,
                ..Self::default()
            });
        };
        tracing::debug!("the change is compared with the merge base {commit}");
        let snapshot = tracked_stacks(commits, &commit, &[], head)?;
        let base = Base {
            commit: commit.clone(),
            platform: String::new(),
        };
        let bases = snapshot
            .values()
            .chain(head.values())
            .map(|summary| (summary.environment.clone(), base.clone()))
            .collect();
        Ok(Self {
            bases,
            adopted: adopted(commits, &commit, &snapshot, head)?,
            snapshots: [(commit, snapshot)].into(),
            ..Self::default()
        })
    }

    /// Compares each environment with its last complete apply. It loads only commits that the default branch pointed
    /// at, and that the head descends from.
    pub fn at_last_apply(
        commits: &dyn Commits,
        history: &ApplyHistory,
        trust: &Trust,
        head: &Snapshot,
        platform: &str,
    ) -> Result<Self, Error> {
        history.log();
        let mut snapshots = BTreeMap::new();
        for commit in history.loadable(trust) {
            if commits.is_ancestor(Revision::Commit(commit), Revision::Head)? {
                let later_tips = trust.tips.iter().take_while(|tip| *tip != commit).count();
                let snapshot = tracked_stacks(commits, commit, &trust.tips[..later_tips], head)?;
                snapshots.insert(commit.clone(), snapshot);
            }
        }
        let bases = history.bases();
        let started = history.open.iter().map(|open| &open.started);
        Ok(Self {
            started: started
                .flat_map(|it| it.stacks.iter().map(|id| (id.clone(), it.commit.clone())))
                .collect(),
            snapshots,
            platform: platform.to_owned(),
            without_base: if history.passed_over.is_empty() {
                Reason::NeverApplied
            } else {
                Reason::UnconfirmedRecords
            },
            doubted: bases
                .keys()
                .filter(|environment| history.doubts(environment))
                .cloned()
                .collect(),
            bases,
            adopted: BTreeSet::new(),
        })
    }

    /// For a baseline made by [`Self::at_merge_base`], the commit that the change starts from.
    pub fn merge_base(&self) -> Option<&CommitId> {
        self.snapshots.keys().next()
    }

    /// The bases that are still in the branch's history.
    pub(crate) fn loaded_bases(&self) -> BTreeSet<&CommitId> {
        let commits = self.bases.values().map(|base| &base.commit);
        commits
            .filter(|commit| self.snapshots.contains_key(*commit))
            .collect()
    }

    /// Every stack that may have resources, with the commit that describes it; the latest word on each comes first.
    pub(crate) fn known(&self) -> Vec<(&StackId, &CommitId, &Summary)> {
        let started = self
            .started
            .iter()
            .filter_map(|(id, commit)| Some((id, commit, self.snapshots.get(commit)?.get(id)?)));
        let based = self.snapshots.iter().flat_map(|(commit, snapshot)| {
            snapshot
                .iter()
                .map(move |(id, summary)| (id, commit, summary))
        });
        let is_base = |commit: &CommitId, summary: &Summary| {
            self.bases
                .get(&summary.environment)
                .is_some_and(|base| base.commit == *commit)
        };
        started
            .chain(based.filter(|(_, commit, summary)| is_base(commit, summary)))
            .collect()
    }

    /// Why a stack of the head differs from its base, or `None` if it does not.
    pub(crate) fn reason(&self, id: &StackId, summary: &Summary) -> Option<Reason> {
        let Some(base) = self.bases.get(&summary.environment) else {
            return Some(self.without_base.clone());
        };
        let Some(snapshot) = self.snapshots.get(&base.commit) else {
            return Some(Reason::BaseIsGone(base.commit.clone()));
        };
        let Some(old) = snapshot.get(id) else {
            return Some(match self.adopted.contains(id) {
                true => Reason::Adopted,
                false => Reason::New,
            });
        };
        if summary.is_unread() {
            summary.unknown_path.clone().map(Reason::UnknownPath)
        } else if old.state() != summary.state() && old.backend.is_some() {
            Some(Reason::StateMoved)
        } else if old.entries != summary.entries {
            Some(Reason::EntriesChanged)
        } else if old.fingerprint != summary.fingerprint || summary.fingerprint.is_none() {
            Some(Reason::CodeChanged)
        } else if base.platform != self.platform {
            Some(Reason::PlatformChanged)
        } else if self.doubted.contains(&summary.environment) {
            Some(Reason::UnconfirmedRecords)
        } else {
            summary.unknown_path.clone().map(Reason::UnknownPath)
        }
    }
}

/// The stacks of `head` that the base lacks, though it has code in their folders.
fn adopted(
    commits: &dyn Commits,
    commit: &CommitId,
    base: &Snapshot,
    head: &Snapshot,
) -> Result<BTreeSet<StackId>, Error> {
    let new = head.iter().filter(|(id, _)| !base.contains_key(*id));
    let new: Vec<_> = new
        .filter_map(|(id, summary)| Some((id, summary.folder.as_ref()?)))
        .collect();
    if new.is_empty() {
        return Ok(BTreeSet::new());
    }
    let had_code = commits.code_at(Revision::Commit(commit))?;
    let adopted = new.into_iter().filter(|(_, folder)| had_code(folder));
    Ok(adopted.map(|(id, _)| id.clone()).collect())
}
