//! The approval ticket of a round: the plans that reviewers are shown, and the apply jobs that may act on them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use yiac_error::{Error, stop};
use yiac_plan::{Run, Safe, StackReport, Status};
use yiac_types::{EnvironmentId, StackId};

use crate::apply_checks::log_refusal;
use crate::approval::RERUN;
use crate::batches::add_batches;
use crate::freeze::review_freeze;
use crate::outlook::{JobPlace, Outlook, Outlooks};
use crate::results::{LastWord, Moment, gather};
use crate::reviews::compare_with_reviews;
use crate::{AffectedStack, JobKind, JobResult, Manifest, Origin, Reviewed, Safeguards, hash_of};

/// How many rounds `.github/workflows/rounds.yml` has.
pub const MAX_ROUNDS: usize = 8;

/// What one apply job may do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ApplyBatch {
    /// Names the job in its run, as `ROUND-NUMBER`.
    pub key: String,
    /// The GitHub environment that the job waits in.
    pub environment: String,
    pub runner: String,
    /// One login for each approval that this environment already had in the run.
    pub earlier_approvals: Vec<String>,
    pub stacks: BTreeMap<StackId, Origin>,
}

/// One round, once its plan jobs have ended.
pub struct Round<'a> {
    manifest: &'a Manifest,
    /// Counted from 1.
    number: usize,
    outlooks: Outlooks<'a>,
}

impl<'a> Round<'a> {
    pub fn new(manifest: &'a Manifest, results: &'a [JobResult], number: usize) -> Self {
        // After a re-run of some jobs, this round's old ticket and the later rounds' results may still be there.
        let so_far = results
            .iter()
            .filter(|it| it.round < number || (it.round == number && it.step != JobKind::Review));
        let mut words = gather(manifest, so_far.clone(), LastWord::silent);
        let mut reports: Vec<_> = words
            .iter_mut()
            .map(|word| std::mem::take(&mut word.report))
            .collect();
        yiac_plan::refuse_contested(&mut reports);
        for (word, report) in words.iter_mut().zip(reports) {
            word.report = report;
        }
        let mut round = Self {
            manifest,
            number,
            outlooks: Outlooks::new(manifest, words, Some(number)),
        };
        let tickets = so_far.filter(|it| it.step == JobKind::Review && it.round + 1 == number);
        if let Some(last_ticket) = tickets.max_by_key(|it| it.moment()) {
            round.fail_the_silent(last_ticket);
        }
        round
    }

    /// A stack that was to be planned again, and was not, fails now. It would otherwise take up every round that is left.
    fn fail_the_silent(&mut self, last_ticket: &JobResult) {
        for at in self.places() {
            let stack = self.outlooks.stack(at);
            if self.outlooks.is_later(at)
                && self.outlooks.words[at].moment.round < self.number
                && last_ticket.asks_to_replan(&stack.id)
            {
                self.outlooks.words[at] = LastWord {
                    moment: Moment {
                        round: self.number,
                        step: JobKind::Plan,
                        ..last_ticket.moment()
                    },
                    ..LastWord::silent(stack, &self.manifest.run)
                };
            }
        }
        self.outlooks.judge_all();
    }

    fn places(&self) -> std::ops::Range<usize> {
        0..self.outlooks.all.len()
    }

    fn is_changing(&self, at: usize) -> bool {
        self.outlooks.is_going(at) && self.outlooks.words[at].report.status == Status::Changes
    }

    fn is_waiting(&self, at: usize) -> bool {
        matches!(
            self.outlooks.all[at],
            Outlook::Later(..) | Outlook::HeldBy(_)
        )
    }

    /// The stacks that have something to apply in this round, and that nothing has stopped so far.
    pub fn changing(&self) -> Vec<&'a AffectedStack> {
        let places = self.places().filter(|at| self.is_changing(*at));
        places.map(|at| self.outlooks.stack(at)).collect()
    }

    /// The stacks whose states this round may write, each with its environment: those that are changing, and those
    /// that they move objects to or from. One that is not part of the run counts with the changing stack's environment.
    pub fn written(&self) -> Vec<(&EnvironmentId, &StackId)> {
        let (mut written, all) = (BTreeSet::new(), &self.manifest.affected_stacks);
        for at in self.places().filter(|at| self.is_changing(*at)) {
            written.insert((&all[at].environments[0], &all[at].id));
            for partner in &self.outlooks.words[at].report.objects.partners {
                let stack = all.iter().find(|it| it.id == *partner).unwrap_or(&all[at]);
                written.insert((&stack.environments[0], partner));
            }
        }
        Vec::from_iter(written)
    }

    /// The stacks of which this round has the last word, unless their apply jobs add to it.
    fn decided(&self) -> impl Iterator<Item = usize> {
        let is_of_round = |at: usize| self.outlooks.words[at].moment.round == self.number;
        self.places()
            .filter(move |at| is_of_round(*at) && !self.is_waiting(*at))
    }

    /// What the reviewers read: the ticket's plans, and why each other stack waits.
    pub fn shown(&self) -> Vec<StackReport> {
        let waiting = self.places().filter(|at| self.is_waiting(*at));
        let mut places: Vec<_> = self.decided().chain(waiting).collect();
        places.sort_unstable();
        let reports = places.into_iter().map(|at| self.outlooks.report(at));
        reports.collect()
    }

    /// Blocks each stack that may not apply, holds back those that need it, and puts the rest in apply batches. The
    /// caller stores the `started` records, and adds them to the ticket.
    pub fn issue_ticket(
        &mut self,
        run: &Run,
        safeguards: &Safeguards,
        reviews: &[Reviewed],
    ) -> JobResult {
        let mut batches: BTreeMap<JobPlace, ApplyBatch> = BTreeMap::new();
        for (at, approvals, origin) in self.admit(safeguards, reviews) {
            let (stack, place) = (self.outlooks.stack(at), self.outlooks.job_of(at));
            let key = format!("{}-{}", self.number, batches.len() + 1);
            let batch = batches.entry(place).or_insert_with(|| ApplyBatch {
                key,
                environment: place.0.into(),
                runner: place.1.into(),
                earlier_approvals: approvals.to_vec(),
                stacks: BTreeMap::new(),
            });
            tracing::debug!(
                "{} goes to the apply job {}, in the GitHub environment {}",
                stack.id,
                batch.key,
                batch.environment
            );
            batch.stacks.insert(stack.id.clone(), origin);
            if let Some(need) = self.outlooks.going_need(at) {
                let note = format!(
                    "It comes after `{}`, in the same job.",
                    self.outlooks.stack(need).id
                );
                let notes = &mut self.outlooks.words[at].report.notes;
                notes.push(Safe::from_input(note));
            }
        }
        let reports = self.decided().map(|at| self.outlooks.report(at)).collect();
        let mut ticket = JobResult {
            apply_batches: batches.into_values().collect(),
            ..JobResult::new(run, self.number, JobKind::Review, reports)
        };
        if self.number < MAX_ROUNDS {
            self.add_replans(&mut ticket);
        }
        ticket
    }

    /// Gives the place of each stack that may apply, with its environment's approvals so far and its plan's origin.
    fn admit<'s>(
        &mut self,
        safeguards: &'s Safeguards,
        reviews: &[Reviewed],
    ) -> Vec<(usize, &'s [String], Origin)> {
        let mut admitted = Vec::new();
        let changing: Vec<_> = self.places().filter(|at| self.is_changing(*at)).collect();
        for at in changing {
            let stack = self.outlooks.stack(at);
            let report = &mut self.outlooks.words[at].report;
            let checked = review_freeze(report, self.manifest.break_glass.as_ref())
                .and_then(|()| safeguards.check(&stack.guard))
                .and_then(|it| Ok((at, it, compare_with_reviews(stack, report, reviews)?)));
            match checked {
                Ok(checked) => admitted.push(checked),
                Err(error) => {
                    log_refusal(&stack.id, &error);
                    stop(report, &error);
                    self.outlooks.words[at].moment.step = JobKind::Review;
                }
            }
        }
        self.outlooks.judge_all();
        admitted.retain(|(at, ..)| self.is_changing(*at));
        admitted
    }

    fn add_replans(&self, ticket: &mut JobResult) {
        let (next, runner) = (self.number + 1, &self.manifest.default_runner);
        let mut batches = Vec::new();
        let worth_planning = self.outlooks.worth_planning_next();
        add_batches(&mut batches, next, worth_planning, runner);
        let count = batches.len();
        let relying = self
            .places()
            .filter(|at| self.outlooks.is_going(*at) && self.outlooks.going_need(*at).is_some());
        let relying = relying.map(|at| self.outlooks.stack(at));
        add_batches(&mut batches, next, relying, runner);
        ticket.spare_replans = batches.split_off(count);
        ticket.replans = batches;
    }
}

/// The ticket that a job's matrix entry names by its hash.
pub fn read_ticket(bytes: Option<&[u8]>, hash: &str) -> Result<JobResult, Error> {
    let genuine = bytes.filter(|it| hash_of(it) == hash);
    let ticket = genuine.and_then(|it| serde_json::from_slice(it).ok());
    ticket.ok_or_else(missing_ticket)
}

fn missing_ticket() -> Error {
    Error::blocked(
        "The approved report is missing, or is not the one that was shown.",
        "Re-run all jobs.",
    )
}

/// An apply job's ticket, and that job's batch in it.
pub fn open_ticket(
    bytes: Option<&[u8]>,
    hash: &str,
    key: &str,
    run: &Run,
) -> Result<(JobResult, ApplyBatch), Error> {
    let ticket = read_ticket(bytes, hash)?;
    let batch = ticket.apply_batches.iter().find(|batch| batch.key == key);
    let batch = batch.cloned().ok_or_else(missing_ticket)?;
    // Approvals do not say which attempt they were for, so a ticket serves only the attempt that made it.
    if ticket.run != *run {
        return Err(Error::blocked(
            "The approved plan belongs to another commit, run or attempt.",
            RERUN,
        ));
    }
    Ok((ticket, batch))
}

#[cfg(test)]
mod tests;
