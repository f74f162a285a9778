//! The order inside one apply job, and what the job does when a stack does not end as its plan said.

use yiac_plan::{Read, StackReport, Status};
use yiac_types::StackId;

use crate::outlook::Outlooks;
use crate::results::{LastWord, gather};
use crate::{AffectedStack, ApplyBatch, JobKind, JobResult, Manifest, PlanBatch};

/// One apply job. Each method takes the job's `result` so far.
pub struct ApplyTurns<'a> {
    pub manifest: &'a Manifest,
    pub ticket: &'a JobResult,
    pub batch: &'a ApplyBatch,
}

/// A stack that may be planned and applied now.
pub struct Turn<'a> {
    pub stack: &'a AffectedStack,
    pub approved: &'a StackReport,
    /// Whether a stack that it needs was still to apply when it was approved.
    follows_an_apply: bool,
}

impl<'a> ApplyTurns<'a> {
    pub fn empty_result(&self) -> JobResult {
        JobResult::new(&self.ticket.run, self.ticket.round, JobKind::Apply, vec![])
    }

    /// The job goes by its ticket alone, which no other job can alter. A ticket has every stack that its own stacks
    /// need, unless that stack was in sync already.
    fn outlooks<'r>(&'r self, result: Option<&'r JobResult>) -> Outlooks<'r> {
        let results = [self.ticket].into_iter().chain(result);
        let words = gather(self.manifest, results, LastWord::in_sync);
        Outlooks::new(self.manifest, words, Some(self.ticket.round))
    }

    fn own_places(&self) -> impl Iterator<Item = usize> {
        let stacks = self.manifest.affected_stacks.iter().enumerate();
        stacks.filter_map(|(at, stack)| self.batch.stacks.contains_key(&stack.id).then_some(at))
    }

    /// The stacks whose needs are all in sync, which may apply side by side. With none, the job has done all that it may.
    pub fn next(&self, result: &JobResult) -> Vec<Turn<'a>> {
        let (at_start, now) = (self.outlooks(None), self.outlooks(Some(result)));
        let turn = |at: usize| {
            let stack = &self.manifest.affected_stacks[at];
            Some(Turn {
                stack,
                approved: self.ticket.stacks.iter().find(|it| it.id == stack.id)?,
                follows_an_apply: at_start.going_need(at).is_some(),
            })
        };
        self.own_places()
            .filter(|at| now.is_going(*at) && now.going_need(*at).is_none())
            .filter_map(turn)
            // Whatever became of a stack's report, the stack never gets a second turn.
            .filter(|turn| result.stacks.iter().all(|it| it.id != turn.stack.id))
            .collect()
    }

    /// The ticket's stacks that were planned with values of this one.
    fn readers(&self, id: &StackId) -> impl Iterator<Item = &'a StackReport> {
        let stacks = self.ticket.stacks.iter();
        stacks.filter(move |reader| reader.reads.iter().any(|read| read.stack == *id))
    }

    pub fn is_read(&self, id: &StackId) -> bool {
        self.readers(id).next().is_some()
    }

    /// Notes the readers for whom the apply of `id` moved no value. A provider may change a value that its plan showed
    /// as staying, so any reader that is not noted is planned again.
    pub fn confirm_readers(
        &self,
        result: &mut JobResult,
        id: &StackId,
        is_unmoved: impl Fn(&Read) -> bool,
    ) {
        // A borrowed value has no output to compare, and comes from an entry that the plan left alone.
        let holds = |read: &Read| read.stack != *id || read.borrowed.is_some() || is_unmoved(read);
        let readers = self.readers(id).filter(|it| it.reads.iter().all(holds));
        let readers = readers.map(|reader| reader.id.clone()).collect();
        result.unmoved_readers.insert(id.clone(), readers);
    }

    /// Reports the stacks that got no turn as waiting. If the applies have put a plan of this round in doubt, gives the
    /// plan jobs that the next round needs in place of the ticket's own.
    pub fn finish(&self, result: &mut JobResult) -> Vec<PlanBatch> {
        let (at_start, now) = (self.outlooks(None), self.outlooks(Some(result)));
        let is_surprised = (0..now.all.len()).any(|at| at_start.is_going(at) && now.is_later(at));
        let passed_over: Vec<_> = self
            .own_places()
            .filter(|at| now.words[*at].moment.step != JobKind::Apply)
            .map(|at| now.report(at))
            .collect();
        result.stacks.extend(passed_over);
        match is_surprised {
            true => self.ticket.all_replans().cloned().collect(),
            false => Vec::new(),
        }
    }
}

impl Turn<'_> {
    /// If an earlier apply of this job may be why the plan is not the approved one, the stack is not refused. It waits
    /// for the next round, which shows its new plan and asks again.
    pub fn put_off(&self, now: &StackReport) -> Option<StackReport> {
        let differs =
            now.status == Status::Changes && now.approval_key() != self.approved.approval_key();
        (self.follows_an_apply && differs).then(|| {
            let mut waiting = now.clone();
            waiting.wait("Its plan changed once the stacks before it had applied, so it needs a later round.");
            waiting
        })
    }
}
