//! All that an apply job checks for a stack, in order. Each check hands out what the next one needs:
//!
//! 1. [`ApplyChecks::permit`], before the job signs in: the stack is approved, and no newer commit changes it.
//! 2. [`Permit::unless_frozen`], then: no freeze holds at the tip of the default branch, or a reason was given.
//! 3. [`Permit::clear`], after the job has planned again: the plan is the approved one.
//! 4. [`ApplyChecks::overtaken`], after the apply: no newer commit changed the stack meanwhile.

use yiac_config::{Approval, Freeze};
use yiac_error::Error;
use yiac_plan::{Problem, Run, Safe, StackReport, Status};
use yiac_types::{CommitId, StackId};

use crate::approval::RERUN;
use crate::freeze::check_freeze;
use crate::same_plan::check_plan;
use crate::{AffectedStack, ApplyBatch, BreakGlass, BrokenFreeze, Safeguards, Snapshot, Trigger};

/// What an apply job has found out before it takes a stack.
pub struct ApplyChecks {
    pub safeguards: Safeguards,
    /// The stacks of the run's commit.
    pub own: Snapshot,
    /// The stacks at the tip of the default branch.
    pub tip: Snapshot,
}

/// Allows the job to sign in and plan one stack.
pub struct Permit {
    pub(crate) approval: Approval,
    /// Who approved the plan, if anyone had to.
    pub(crate) approver: Option<String>,
    pub(crate) pull_request: Option<u64>,
    pub(crate) broken_freeze: Option<BrokenFreeze>,
}

/// Allows the job to apply one plan.
pub struct Clearance(pub(crate) Permit);

/// Refuses a job that has anything but the run's commit checked out, or whose run is not the default branch's.
pub fn check_checkout(
    trigger: &Trigger,
    run: &Run,
    checked_out: Option<&CommitId>,
) -> Result<(), Error> {
    if checked_out != Some(&run.commit) || !trigger.is_on_default_branch()? {
        return Err(Error::blocked(
            "This job is not running the default branch's code.",
            "",
        ));
    }
    Ok(())
}

pub(crate) fn log_refusal(id: &StackId, error: &Error) {
    for problem in error.problems() {
        tracing::debug!("the apply of {id} is refused: {}", problem.message);
    }
}

impl ApplyChecks {
    /// `state` names where the stack's state is.
    pub fn permit(
        &self,
        stack: &AffectedStack,
        batch: &ApplyBatch,
        state: &str,
    ) -> Result<Permit, Error> {
        let check = || {
            let approvals = self.safeguards.check(&stack.guard)?;
            let approver = match stack.guard.approval {
                Approval::Reviewers => Some(batch.approver(approvals.to_vec())?),
                Approval::PullRequest => batch.stacks[&stack.id].approver.clone(),
                Approval::None => None,
            };
            // An old run must never roll anything back.
            if !self.is_current(stack, state, &self.tip) {
                return Err(Error::blocked(
                    "Superseded: a newer commit on the default branch changes this stack.",
                    "The newer run applies it.",
                ));
            }
            Ok(Permit {
                approval: stack.guard.approval,
                approver,
                pull_request: batch.stacks[&stack.id].pull_request,
                broken_freeze: None,
            })
        };
        check().inspect_err(|error| log_refusal(&stack.id, error))
    }

    /// `tip` has the default branch's stacks after the apply. If they differ, a run that planned meanwhile may have
    /// found nothing to do, as a revert's would.
    pub fn overtaken(&self, stack: &AffectedStack, state: &str, tip: &Snapshot) -> Option<Problem> {
        (!self.is_current(stack, state, tip)).then(|| {
            Problem::new(
                format!(
                    "A newer commit changed `{}` while it was being applied, so that commit's plan may be out of date.",
                    stack.id
                ),
                "Re-run all jobs of the newest run.",
            )
        })
    }

    /// Whether `tip` wants of the stack what the run's commit wants.
    fn is_current(&self, stack: &AffectedStack, state: &str, tip: &Snapshot) -> bool {
        if stack.deleted_at.is_some() {
            let is_state_unused = tip
                .values()
                .all(|other| other.state().is_some_and(|other| other != state));
            return !tip.contains_key(&stack.id) && is_state_unused;
        }
        let fingerprint = |snapshot: &Snapshot| snapshot.get(&stack.id)?.fingerprint.clone();
        fingerprint(&self.own).is_some() && fingerprint(&self.own) == fingerprint(tip)
    }
}

impl Permit {
    /// `freeze` is one that now holds on the stack, or on another whose state it writes.
    pub fn unless_frozen(
        self,
        freeze: Option<&Freeze>,
        approved: &StackReport,
        break_glass: Option<&BreakGlass>,
    ) -> Result<Self, Error> {
        let broken_freeze = freeze
            .map(|freeze| check_freeze(freeze, approved, break_glass))
            .transpose()
            .inspect_err(|error| log_refusal(&approved.id, error))?;
        Ok(Self {
            broken_freeze: self.broken_freeze.or(broken_freeze),
            ..self
        })
    }

    /// Compares the job's own plan with the approved one. Gives `None` if the job's plan has nothing to apply, or
    /// failed.
    pub fn clear(
        self,
        approved: &StackReport,
        now: &StackReport,
    ) -> Result<Option<Clearance>, Error> {
        let id = &now.id;
        if now.status != Status::Changes {
            tracing::debug!(
                "{id} is not applied: the status of this job's plan is `{}`",
                now.status.word()
            );
            return Ok(None);
        }
        check_plan(approved, now).inspect_err(|error| log_refusal(id, error))?;
        match &self.approver {
            Some(login) => {
                tracing::debug!("the apply of {id} is permitted: {login} approved this very plan")
            }
            None => tracing::debug!(
                "the apply of {id} is permitted: it needs no approval, and has the ticket's plan"
            ),
        }
        Ok(Some(Clearance(self)))
    }
}

impl Clearance {
    /// Starts the notes of the applied stack with its approver, any freeze that it went through, and the notes that
    /// the approver saw.
    pub fn annotate(&self, applied: &mut StackReport, approved: &StackReport) {
        let approval = self
            .0
            .approver
            .as_ref()
            .map(|login| Safe::from_input(format!("Approved by `{login}`.")));
        let broken_freeze = self.0.broken_freeze.as_ref().map(|it| {
            let (freeze, reason) = (&it.freeze, it.break_glass.sentence());
            Safe::from_input(format!("It went through the freeze {freeze}. {reason}"))
        });
        let own = approval.into_iter().chain(broken_freeze);
        applied.notes.retain(|note| !approved.notes.contains(note));
        applied
            .notes
            .splice(0..0, own.chain(approved.notes.clone()));
    }
}

impl ApplyBatch {
    /// Who approved this round. Approvals carry no time, so only one more than the ticket counted is for this round.
    fn approver(&self, mut approvals: Vec<String>) -> Result<String, Error> {
        let has_grown = approvals.len() > self.earlier_approvals.len();
        for earlier in &self.earlier_approvals {
            if let Some(at) = approvals.iter().position(|login| login == earlier) {
                approvals.remove(at);
            }
        }
        approvals
            .pop()
            .filter(|_| has_grown)
            .ok_or_else(|| self.unapproved())
    }

    fn unapproved(&self) -> Error {
        let message = format!(
            "No reviewer approved `{}` for this plan. A bypass, or an approval of an earlier round or attempt, does not count.",
            self.environment
        );
        match self.earlier_approvals.first() {
            None => Error::blocked(message, RERUN),
            Some(login) => Error::blocked(
                format!(
                    "{message} If `{login}` did approve again, GitHub has not listed that second approval in this run."
                ),
                "Start a new run by hand with `mode: apply`, which goes on from here and counts approvals afresh. Or re-run all jobs, and have another reviewer approve.",
            ),
        }
    }
}
