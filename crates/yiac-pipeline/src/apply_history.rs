//! What the records say when a run begins.
//!
//! The confirmed records keep one thing true: a stack's cloud is as its environment's base commit says, unless an open
//! `started` record names it. Any other record is a hint, which can only make a run plan more or ask a person.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use yiac_error::Error;
use yiac_github::{Event, WorkflowRun};
use yiac_types::{CommitId, EnvironmentId, StackId};

use crate::{Base, Complete, Lead, OwnRecord, Record, Started, Stored, Trust};

/// A `started` record whose stacks no run has found in sync since.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Open {
    pub id: u64,
    pub started: Started,
    /// A run that is still going may apply after this one has planned.
    pub is_running: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ApplyHistory {
    /// The newest `complete` record that is confirmed.
    pub last: Option<Complete>,
    /// The newest record of all.
    pub seen: u64,
    /// The open `started` records that are confirmed, newest first.
    pub open: Vec<Open>,
    /// The open `started` records that are not confirmed.
    pub hinted: Vec<Open>,
    /// The unconfirmed deployments that would have mattered. If there is one, every stack is planned.
    pub passed_over: Vec<u64>,
    /// Where to look for stacks that have vanished.
    pub leads: Vec<Lead>,
    /// Whether any record says that a run has ended.
    pub has_ended_run: bool,
}

/// How far a list of records reaches.
#[derive(PartialEq)]
pub enum Reach {
    /// Older records cannot matter.
    Whole,
    /// No `complete` record is confirmed, but older records cannot matter if the newest one is true.
    WholeByHints,
    /// Older records may matter.
    Partial,
}

pub struct Reading {
    pub history: ApplyHistory,
    pub reach: Reach,
    /// The next run to ask GitHub about: it wrote a record that matters, and `Trust` knows nothing of it yet.
    pub unasked: Option<u64>,
}

impl ApplyHistory {
    /// Reads records, newest first.
    pub fn read(records: &[Stored], trust: &Trust) -> Result<Reading, Error> {
        let completes = || {
            records.iter().filter_map(|stored| match &stored.record {
                Some(Record::Complete(complete)) => Some((stored, complete)),
                _ => None,
            })
        };
        let confirmed = completes().find(|(stored, _)| trust.confirms(stored));
        let guide = confirmed.or(completes().next());
        let mut history = Self {
            last: confirmed.map(|(_, complete)| complete.clone()),
            seen: records.first().map_or(0, |stored| stored.id),
            has_ended_run: guide.is_some(),
            ..Self::default()
        };
        let mut unasked = None;
        for stored in records {
            // Going by the guide, which is only a hint if no `complete` record is confirmed.
            let is_current = guide.is_none_or(|(newest, complete)| match stored.record {
                Some(Record::Started(_)) => complete.leaves_open(stored.id),
                _ => stored.id >= newest.id,
            });
            if confirmed.is_some() && !is_current {
                continue;
            }
            let writer = stored.writer().map(|writer| writer.run);
            unasked = unasked.or(writer.filter(|run| !trust.witnesses.contains_key(run)));
            if trust.confirms(stored) {
                history.believe(stored, trust)?;
            } else if is_current {
                history.take_hint(stored, trust);
            }
        }
        let is_reached = |complete: &Complete| {
            records
                .last()
                .is_some_and(|it| it.id <= complete.oldest_needed())
        };
        let reach = match guide.filter(|(_, complete)| is_reached(complete)) {
            Some(_) if confirmed.is_some() => Reach::Whole,
            Some(_) => Reach::WholeByHints,
            None => Reach::Partial,
        };
        Ok(Reading {
            history,
            reach,
            unasked,
        })
    }

    fn believe(&mut self, stored: &Stored, trust: &Trust) -> Result<(), Error> {
        match &stored.record {
            Some(Record::Started(started)) => self.open.push(Open::new(stored.id, started, trust)),
            Some(Record::Complete(complete)) => self.leads.extend(Lead::left_by(complete)),
            None if stored.is_from_newer_platform() => {
                let message = format!(
                    "A newer platform wrote this repository's records, as deployment {}.",
                    stored.id
                );
                return Err(Error::failed(message, "Pin that platform release again."));
            }
            None => self.passed_over.push(stored.id),
        }
        Ok(())
    }

    fn take_hint(&mut self, stored: &Stored, trust: &Trust) {
        let is_own = trust.is_own(stored);
        match &stored.record {
            // True or not, this only has its stacks planned, at the run's own commit.
            Some(Record::Started(started)) if is_own => {
                self.open.push(Open::new(stored.id, started, trust))
            }
            Some(Record::Started(started)) => {
                let lead = |stack: &StackId| Lead::Stack {
                    stack: stack.clone(),
                    commit: Some(started.commit.clone()),
                };
                self.leads.extend(started.stacks.iter().map(lead));
                self.hinted.push(Open::new(stored.id, started, trust));
            }
            Some(Record::Complete(complete)) => {
                for (environment, base) in &complete.bases {
                    self.leads.push(Lead::Environment {
                        environment: environment.clone(),
                        commit: base.commit.clone(),
                    });
                }
                self.leads.extend(Lead::left_by(complete));
            }
            None => {}
        }
        if !is_own {
            self.passed_over.push(stored.id);
        }
    }

    /// For when no `complete` record is confirmed. The newest hint may be false, or the true ones deleted, so the
    /// workflow's latest `runs` say where else to look for stacks that have vanished.
    pub fn follow_runs(&mut self, runs: &[WorkflowRun], trust: &Trust) {
        let has_passed =
            |run: &WorkflowRun| trust.is_ours(run) && run.event == Event::Push && run.has_passed();
        if self.has_ended_run || runs.iter().any(has_passed) {
            self.leads.splice(
                0..0,
                trust
                    .commits_since_in_sync(runs)
                    .into_iter()
                    .map(Lead::Commit),
            );
        }
    }

    /// Says which records were believed.
    pub(crate) fn log(&self) {
        match &self.last {
            Some(last) => tracing::debug!("the `complete` record of run {} is believed", last.run),
            None => tracing::debug!("no `complete` record is confirmed"),
        }
        for (environment, base) in self.last.iter().flat_map(|last| &last.bases) {
            tracing::debug!("{environment} was last in sync at {}", base.commit);
        }
        for Open { id, started, .. } in &self.open {
            tracing::debug!(
                "deployment {id} is believed: run {} began to apply in {}",
                started.run,
                started.environment
            );
        }
        for id in &self.passed_over {
            tracing::debug!("deployment {id} is not believed, and serves only as a hint");
        }
    }

    pub(crate) fn bases(&self) -> BTreeMap<EnvironmentId, Base> {
        self.last
            .as_ref()
            .map(|last| last.bases.clone())
            .unwrap_or_default()
    }

    /// The commits that the confirmed records name.
    pub fn commits(&self) -> BTreeSet<&CommitId> {
        let bases = self
            .last
            .iter()
            .flat_map(|last| last.bases.values())
            .map(|base| &base.commit);
        bases
            .chain(self.open.iter().map(|open| &open.started.commit))
            .collect()
    }

    /// The only earlier commits that a run may load.
    pub(crate) fn loadable<'a>(&'a self, trust: &Trust) -> BTreeSet<&'a CommitId> {
        let named = self
            .commits()
            .into_iter()
            .chain(self.leads.iter().filter_map(Lead::commit));
        named.filter(|commit| trust.was_tip(commit)).collect()
    }

    pub(crate) fn rests_on_hints(&self) -> bool {
        !self.passed_over.is_empty() || (self.last.is_none() && !self.leads.is_empty())
    }

    /// Whether the environment's stacks may have been applied in ways that no confirmed record tells.
    pub(crate) fn doubts(&self, environment: &str) -> bool {
        !self.passed_over.is_empty()
            || self
                .last
                .as_ref()
                .is_some_and(|last| last.unconfirmed.contains(environment))
    }

    /// The record that ends a run.
    ///
    /// `environments` are those of the run's commit. The `held` ones have an affected stack that is still not in sync,
    /// so their bases stay where they are.
    pub(crate) fn complete(
        &self,
        base: &Base,
        environments: &BTreeSet<EnvironmentId>,
        held: &BTreeSet<EnvironmentId>,
        own: &[OwnRecord],
    ) -> Complete {
        let mut bases = self.bases();
        bases.retain(|environment, _| held.contains(environment));
        bases.extend(
            environments
                .difference(held)
                .map(|environment| (environment.clone(), base.clone())),
        );
        let still_open = self
            .open
            .iter()
            .filter(|open| open.is_running || held.contains(&open.started.environment));
        // A run stores its record a moment before its proof.
        let awaiting_proof = self.hinted.iter().filter(|open| open.is_running);
        Complete {
            bases,
            seen: self.seen,
            open: still_open
                .chain(awaiting_proof)
                .map(|open| open.id)
                .collect(),
            closed: own
                .iter()
                .filter(|record| !held.contains(&record.environment))
                .map(|record| record.id)
                .collect(),
            unconfirmed: if self.passed_over.is_empty() && self.leads.is_empty() {
                BTreeSet::new()
            } else {
                held.clone()
            },
            ..Complete::default()
        }
    }
}

impl Open {
    fn new(id: u64, started: &Started, trust: &Trust) -> Self {
        Self {
            id,
            started: started.clone(),
            is_running: trust.is_running(started.run),
        }
    }
}
