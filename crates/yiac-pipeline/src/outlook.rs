//! Where each stack of an applying run stands: which plans may apply together, and which must be made again.
//!
//! Every job of the run works this out afresh from the job results, so that they all agree. One rule holds throughout:
//! a plan counts only if nothing that it was built on can change before it applies.

use std::collections::BTreeSet;

use yiac_plan::{Read, StackReport, Status};

use crate::results::{LastWord, Moment};
use crate::schedule::shallowest_first;
use crate::{AffectedStack, JobKind, Manifest};

/// The GitHub environment and the runner, which the stacks of one apply job share.
pub(crate) type JobPlace<'a> = (&'a str, &'a str);

pub(crate) enum Outlook<'a> {
    InSync,
    /// Its plan counts, and it is in sync once these apply jobs of the open round have ended well.
    Going(BTreeSet<JobPlace<'a>>),
    /// It must be planned again in a later round, because of the stack at this place.
    Later(Delay, usize),
    /// It needs the stack at this place, which this run will not bring in sync.
    HeldBy(usize),
    /// It failed or was refused, or it waits for something that is not part of the run.
    Stopped,
}

#[derive(Clone, Copy)]
pub(crate) enum Delay {
    /// The other stack has yet to apply.
    Follows,
    /// There is no telling what it takes from the other.
    Unseen,
    /// The other's plan changes a value that it reads.
    Reads,
    /// The other applies in another job.
    Elsewhere,
    /// Its plan is older than the other's apply, and may no longer be true.
    Outdated,
}

/// The outlook of each affected stack, in the manifest's order.
pub(crate) struct Outlooks<'a> {
    manifest: &'a Manifest,
    pub words: Vec<LastWord<'a>>,
    /// The round whose apply jobs are still to come or under way, if there is one.
    open_round: Option<usize>,
    pub all: Vec<Outlook<'a>>,
}

impl Delay {
    fn sentence(self, other: &str) -> String {
        let why = match self {
            Self::Follows => format!("It comes after `{other}`, which has not applied"),
            Self::Unseen => {
                format!("It comes after `{other}`, whose apply may alter what it looks up")
            }
            Self::Reads => format!("It reads values from `{other}` that may change"),
            Self::Elsewhere => {
                format!("It comes after `{other}`, which applies in another job")
            }
            Self::Outdated => {
                format!("It was planned before `{other}` applied, and that plan may not hold now")
            }
        };
        format!("{why}, so it needs a later round.")
    }
}

impl<'a> Outlooks<'a> {
    pub fn new(
        manifest: &'a Manifest,
        words: Vec<LastWord<'a>>,
        open_round: Option<usize>,
    ) -> Self {
        let mut outlooks = Self {
            manifest,
            all: words.iter().map(|_| Outlook::Stopped).collect(),
            words,
            open_round,
        };
        outlooks.judge_all();
        outlooks
    }

    /// Must follow any change to `words`.
    pub fn judge_all(&mut self) {
        for at in shallowest_first(&self.manifest.affected_stacks) {
            self.all[at] = self.judge(at);
        }
    }

    pub fn stack(&self, at: usize) -> &'a AffectedStack {
        &self.manifest.affected_stacks[at]
    }

    pub fn job_of(&self, at: usize) -> JobPlace<'a> {
        let stack = self.stack(at);
        let runner = stack.runner.as_ref();
        (
            &stack.guard.github_environment,
            runner.unwrap_or(&self.manifest.default_runner),
        )
    }

    pub fn is_later(&self, at: usize) -> bool {
        matches!(self.all[at], Outlook::Later(..))
    }

    pub fn is_going(&self, at: usize) -> bool {
        matches!(self.all[at], Outlook::Going(_))
    }

    /// A stack that this one needs, and that the open round has yet to bring in sync.
    pub fn going_need(&self, at: usize) -> Option<usize> {
        let mut needs = self.stack(at).needs.iter().copied();
        needs.find(|need| self.is_going(*need))
    }

    fn judge(&self, at: usize) -> Outlook<'a> {
        let LastWord { report, moment, .. } = &self.words[at];
        let is_open = self.open_round == Some(moment.round);
        match (moment.step, report.status) {
            (_, Status::Applied) | (JobKind::Apply, Status::Unchanged) => return Outlook::InSync,
            (JobKind::Plan, _) | (JobKind::Apply, Status::Waiting) => {}
            (JobKind::Review, Status::Unchanged) => {}
            (JobKind::Review, Status::Changes) if is_open => {}
            // This includes a stack of which its apply job said nothing, and which it may therefore have changed.
            (JobKind::Review | JobKind::Apply, _) => return Outlook::Stopped,
        }
        let needs = || self.stack(at).needs.iter().copied();
        let is_stuck =
            |need: &usize| matches!(self.all[*need], Outlook::Stopped | Outlook::HeldBy(_));
        if let Some(need) = needs().find(is_stuck) {
            return Outlook::HeldBy(need);
        }
        if let Some((delay, need)) = needs().find_map(|need| Some((self.delay(at, need)?, need))) {
            return Outlook::Later(delay, need);
        }
        let was_put_off = match moment.step {
            JobKind::Plan => !is_open,
            JobKind::Review => false,
            JobKind::Apply => true,
        };
        let latest = needs().max_by_key(|need| self.words[*need].moment);
        if let Some(need) = latest.filter(|_| was_put_off) {
            return Outlook::Later(Delay::Outdated, need);
        }
        match report.status {
            Status::Unchanged => match self.going_need(at) {
                None => Outlook::InSync,
                Some(_) if is_open => {
                    Outlook::Going(needs().flat_map(|it| self.jobs(it)).collect())
                }
                // A ticket holds only its own round's plans, and an apply job takes any other stack to be in sync.
                Some(need) => Outlook::Later(Delay::Follows, need),
            },
            Status::Changes if is_open => {
                let own = self.job_of(at);
                match needs().find(|need| self.jobs(*need).any(|job| job != own)) {
                    Some(need) => Outlook::Later(Delay::Elsewhere, need),
                    None => Outlook::Going([own].into()),
                }
            }
            _ => Outlook::Stopped,
        }
    }

    fn jobs(&self, at: usize) -> impl Iterator<Item = JobPlace<'a>> {
        let jobs = match &self.all[at] {
            Outlook::Going(jobs) => Some(jobs),
            _ => None,
        };
        jobs.into_iter().flatten().copied()
    }

    fn reads(&self, at: usize, need: usize) -> impl Iterator<Item = &Read> {
        let reads = self.words[at].report.reads.iter();
        reads.filter(move |read| read.stack == self.stack(need).id)
    }

    /// Why the plan of the stack at `at` does not count, as far as `need` is concerned.
    fn delay(&self, at: usize, need: usize) -> Option<Delay> {
        let theirs = &self.words[need];
        match self.all[need] {
            Outlook::InSync => self.is_outdated(at, need).then_some(Delay::Outdated),
            // A stack with no whole plan may lack only what the other is about to make.
            Outlook::Going(_) if self.words[at].report.digest.is_none() => Some(Delay::Follows),
            Outlook::Going(_) if self.is_link_unseen(at, need) => Some(Delay::Unseen),
            Outlook::Going(_) => self
                .reads(at, need)
                .any(|read| read.is_in_doubt_after(&theirs.report.changes))
                .then_some(Delay::Reads),
            _ => Some(Delay::Follows),
        }
    }

    /// Whether the stack may take something from `need` that no `Read` tells of.
    fn is_link_unseen(&self, at: usize, need: usize) -> bool {
        // The order around a deleted stack is our own doing, and hides nothing that a plan reads.
        if [at, need]
            .iter()
            .any(|it| self.stack(*it).deleted_at.is_some())
        {
            return false;
        }
        // An apply job would notice a new answer, but it plans only the stacks that have changes.
        let own = &self.words[at].report;
        let is_unchecked = own.has_lookups && own.status == Status::Unchanged;
        is_unchecked || self.reads(at, need).next().is_none()
    }

    /// Whether `need` came in sync after the plan at `at` was made, in a way that the plan did not allow for.
    fn is_outdated(&self, at: usize, need: usize) -> bool {
        let (own, theirs) = (self.words[at].moment, &self.words[need]);
        if theirs.moment <= own {
            return false;
        }
        let applies_of_own_ticket = Moment {
            step: JobKind::Apply,
            ..own
        };
        if own.step != JobKind::Review || theirs.moment != applies_of_own_ticket {
            return true;
        }
        let is_confirmed = theirs
            .unmoved_readers
            .is_some_and(|readers| readers.contains(&self.stack(at).id));
        !is_confirmed && self.reads(at, need).next().is_some()
    }

    /// The stacks that need a later round, less those that could not apply in the next one anyway.
    pub fn worth_planning_next(&self) -> Vec<&'a AffectedStack> {
        let mut is_worth = vec![false; self.all.len()];
        for at in shallowest_first(&self.manifest.affected_stacks) {
            let mut later_needs = self.stack(at).needs.iter().filter(|it| self.is_later(**it));
            is_worth[at] = self.is_later(at)
                && later_needs.all(|need| is_worth[*need] && self.may_go_with(at, *need));
        }
        let places = (0..self.all.len()).filter(|at| is_worth[*at]);
        places.map(|at| self.stack(at)).collect()
    }

    /// A guess from plans that are to be made again. If it is wrong, that costs one plan or one round.
    fn may_go_with(&self, at: usize, need: usize) -> bool {
        let theirs = &self.words[need].report;
        if theirs.changes.is_empty() {
            // A waiting stack that shows nothing is most likely new, and so has all its values yet to make.
            return theirs.status != Status::Waiting;
        }
        let is_planned = self.words[at].report.digest.is_some();
        self.job_of(at) == self.job_of(need) && !(is_planned && self.is_link_unseen(at, need))
    }

    /// The stack as people should see it. A plan that does not count is not shown.
    pub fn report(&self, at: usize) -> StackReport {
        let mut report = self.words[at].report.clone();
        let why = match self.all[at] {
            Outlook::Later(delay, need) => delay.sentence(&self.stack(need).id),
            Outlook::HeldBy(need) => format!(
                "It comes after `{}`, which has not applied.",
                self.stack(need).id
            ),
            _ => return report,
        };
        tracing::debug!("{} waits. {why}", report.id);
        report.wait(&why);
        report.errors.clear();
        report
    }
}
