//! What a plan job of a later round plans.

use yiac_error::Error;

use crate::outlook::Outlooks;
use crate::results::{LastWord, gather};
use crate::{AffectedStack, JobResult, Manifest, PlanBatch};

pub struct Replan<'a> {
    /// The stacks of the batch that the last round's applies have neither settled nor held back.
    pub due: Vec<&'a AffectedStack>,
    /// The stacks on this runner that wait for a round after this one.
    pub beyond: Vec<&'a AffectedStack>,
}

impl<'a> Replan<'a> {
    /// `ticket` is the last round's, and `batch` is one of its replans.
    pub fn new(
        manifest: &'a Manifest,
        results: &'a [JobResult],
        ticket: &JobResult,
        batch: &PlanBatch,
    ) -> Self {
        let earlier = results.iter().filter(|it| it.round < batch.round);
        let outlooks = Outlooks::new(manifest, gather(manifest, earlier, LastWord::silent), None);
        let (mut due, mut beyond) = (Vec::new(), Vec::new());
        for at in (0..outlooks.all.len()).filter(|at| outlooks.is_later(*at)) {
            let (stack, (_, runner)) = (outlooks.stack(at), outlooks.job_of(at));
            if batch.stacks.contains(&stack.id) {
                due.push(stack);
            } else if runner == batch.runner && !ticket.asks_to_replan(&stack.id) {
                beyond.push(stack);
            }
        }
        Self { due, beyond }
    }
}

/// The batch that a plan job's matrix entry names.
pub fn find_batch<'b>(
    batches: impl IntoIterator<Item = &'b PlanBatch>,
    key: &str,
) -> Result<&'b PlanBatch, Error> {
    let found = batches.into_iter().find(|batch| batch.key == key);
    found.ok_or_else(|| Error::failed(format!("this run has no plan batch `{key}`"), ""))
}
