//! Loads only as much of another commit as may differ from the checkout.
//!
//! Loading a stack is a function of the answers that its tree gives. The checkout's load has noted its questions, so a
//! stack whose questions have the same answers at the other commit is the same there, unless a stack that it is linked
//! with differs. In any doubt, the whole commit is loaded.

mod affected;
mod links;
mod part;
mod scan;
mod suspects;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use yiac_error::Error;
use yiac_host::Host;
use yiac_pipeline::Snapshot;
use yiac_stack::Stack;
use yiac_types::{CommitId, StackId};

pub use affected::Change;
pub use part::Part;
use suspects::Suspects;

use crate::Consumer;
use crate::checkout::Checkout;
use crate::commit::Commit;

/// A run has its own commit, a base and perhaps a last apply. A long history must not fill the memory.
const COMMITS_KEPT: usize = 3;

/// What a checkout has worked out already, so that a run loads each commit once.
#[derive(Default)]
pub(crate) struct Compared {
    own: OnceLock<Snapshot>,
    others: Mutex<Vec<(CommitId, Arc<Other>)>>,
}

/// Another commit, as far as it had to be loaded.
enum Other {
    /// It has every file that the checkout read, unchanged.
    Same,
    /// It has the checkout's stacks, in the same places, and only the `suspects` may differ.
    Part {
        consumer: Arc<Consumer>,
        suspects: BTreeSet<usize>,
    },
    Whole(Arc<Consumer>),
}

impl Other {
    /// The commit's stacks. `own` gives the checkout's.
    fn snapshot(&self, own: impl FnOnce() -> Snapshot) -> Snapshot {
        match self {
            Self::Same => own(),
            Self::Part { consumer, suspects } => {
                let mut snapshot = own();
                snapshot.extend(consumer.summaries(suspects));
                snapshot
            }
            Self::Whole(consumer) => consumer.snapshot(),
        }
    }
}

impl Consumer {
    /// What the pipeline's decisions need to know of every stack of a commit.
    pub fn snapshot_at(&self, commit: &CommitId, host: &Host) -> Result<Snapshot, Error> {
        let own = || self.compared.own.get_or_init(|| self.snapshot()).clone();
        Ok(self.other(commit, host)?.snapshot(own))
    }

    /// A commit in which at least these stacks are loaded, as far as it has them. `None` if it is like the checkout.
    pub fn stacks_at<'a>(
        &self,
        commit: &CommitId,
        host: &Host,
        mut stacks: impl Iterator<Item = &'a StackId>,
    ) -> Result<Option<Arc<Self>>, Error> {
        let is_among = |id: &StackId, suspects: &BTreeSet<usize>| {
            self.graph.find(id).is_none_or(|at| suspects.contains(&at))
        };
        Ok(match &*self.other(commit, host)? {
            Other::Same => None,
            Other::Part { suspects, .. } if !stacks.all(|id| is_among(id, suspects)) => {
                Some(Arc::new(self.at_commit(commit, host)?))
            }
            Other::Part { consumer, .. } | Other::Whole(consumer) => Some(consumer.clone()),
        })
    }

    fn other(&self, id: &CommitId, host: &Host) -> Result<Arc<Other>, Error> {
        let others = &self.compared.others;
        let kept = || others.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, other)) = kept().iter().find(|(known, _)| known == id) {
            return Ok(other.clone());
        }
        let other = Arc::new(match self.narrowly(self.git(host).tree(id)?, host) {
            Some(other) => other,
            None => self.wholly(id, host)?,
        });
        let mut kept = kept();
        if kept.len() < COMMITS_KEPT {
            kept.push((id.clone(), other.clone()));
        }
        Ok(other)
    }

    fn wholly(&self, id: &CommitId, host: &Host) -> Result<Other, Error> {
        tracing::debug!("every stack is loaded at {id}");
        Ok(Other::Whole(Arc::new(self.at_commit(id, host)?)))
    }

    /// `None` if only loading the whole commit can tell what differs.
    fn narrowly(&self, commit: Commit, host: &Host) -> Option<Other> {
        // A stack with an error may not have got as far as its links.
        if commit.has_submodules() || self.has_errors() {
            return None;
        }
        let (stacks, upstreams, part) = match suspects::find(self, &commit) {
            Suspects::None => return Some(Other::Same),
            Suspects::All => return None,
            Suspects::Some {
                stacks,
                upstreams,
                part,
            } => (stacks, upstreams, part),
        };
        let load = |tree| Self::load_part(&self.root, tree, self.platform.clone(), host, &part);
        let then = load(Box::new(commit));
        if then.has_errors() || !then.has_same_stacks(self, &part) {
            return None;
        }
        // Another state or another need could clash with a stack that is left out, or close a cycle through it.
        let is_contained = |&at: &usize| {
            let [then, now] = [&then, self].map(|it| &it.graph.stacks[at]);
            let state = |it: &Stack| Some(it.resolved.as_ref()?.backend.location());
            state(then) == state(now) && then.needs.keys().all(|it| now.needs.contains_key(it))
        };
        if !stacks.iter().all(is_contained) {
            return None;
        }
        // An upstream exports what its readers read, so a suspect may have changed it.
        if !upstreams.is_empty() {
            let now = load(Box::new(Checkout::open(&self.git(host)).ok()?));
            let is_same = |&at: &usize| now.graph.fingerprint(at) == then.graph.fingerprint(at);
            if !now.has_same_stacks(self, &part) || !upstreams.iter().all(is_same) {
                return None;
            }
        }
        let (count, all) = (stacks.len(), self.graph.stacks.len());
        tracing::debug!("{count} of {all} stacks may differ from the checkout, and are compared");
        Some(Other::Part {
            consumer: Arc::new(then),
            suspects: stacks,
        })
    }

    fn has_errors(&self) -> bool {
        let is_wrong = |it: &Stack| !it.errors.is_empty() || it.own_refusals().next().is_some();
        !self.graph.errors.is_empty() || self.graph.stacks.iter().any(is_wrong)
    }

    /// Whether this load of `part` has the checkout's stacks, and left out nothing that it needs.
    ///
    /// YAML that names an entry of a stack which was left out is an error. A Terragrunt dependency on one is not.
    fn has_same_stacks(&self, checkout: &Self, part: &Part) -> bool {
        let [ours, theirs] = [self, checkout].map(|it| it.graph.stacks.iter());
        let left_out = theirs.clone().filter(|it| part.existing.contains(&it.id));
        let left_out: BTreeSet<_> = left_out
            .filter_map(|it| Some(&it.source.existing()?.declared.path))
            .collect();
        let mut dependencies = (ours.clone())
            .filter_map(|it| it.source.existing())
            .flat_map(|code| &code.dependencies);
        ours.map(|it| &it.id).eq(theirs.map(|it| &it.id))
            && !dependencies.any(|it| left_out.contains(&it.path()))
    }
}
