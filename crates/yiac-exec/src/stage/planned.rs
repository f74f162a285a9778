//! A stack that has been planned and judged.

use yiac_config::Freeze;
use yiac_engine::PlanMode;
use yiac_error::{Error, stop};
use yiac_plan::{Objects, Problem, Safe, StackReport, Status};
use yiac_repo::Consumer;
use yiac_types::StackId;

use crate::{Exports, Prepared, Target, Tenants};

/// It holds a saved plan only while its report says that the plan has changes and may be applied.
pub struct Planned<'t> {
    target: Target<'t>,
    report: StackReport,
    saved: Option<Prepared<'t>>,
}

impl<'t> Planned<'t> {
    pub(crate) fn new(
        target: Target<'t>,
        report: StackReport,
        saved: Option<Prepared<'t>>,
    ) -> Self {
        let mut planned = Self {
            target,
            report,
            saved,
        };
        planned.drop_unusable_plan();
        planned
    }

    pub fn target(&self) -> &Target<'t> {
        &self.target
    }

    pub fn report(&self) -> &StackReport {
        &self.report
    }

    pub fn into_report(self) -> StackReport {
        self.report
    }

    /// The outputs that its state had when it was planned, if the plan may be applied.
    pub fn exports(&self) -> Option<Exports> {
        Some(Exports::of(self.saved.as_ref()?.state()))
    }

    /// Adds to the errors of a plan that failed.
    pub fn add_errors(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.report.errors.extend(problems);
    }

    /// Keeps the plan from being applied.
    pub fn refuse(&mut self, error: &Error) {
        stop(&mut self.report, error);
        self.drop_unusable_plan();
    }

    /// For a destroy that could be applied, the stacks that run on what it would remove.
    pub fn tenants(&self, head: &'t Consumer) -> Option<Tenants<'t>> {
        let stack = self
            .saved
            .as_ref()
            .filter(|_| self.target.mode == PlanMode::Destroy)?;
        Some(Tenants::of(&self.target, stack.state(), head))
    }

    /// Blocks the plan if it deletes what the plan of `other` imports.
    pub(crate) fn refuse_contested(&mut self, other: &StackId, objects: &Objects) {
        self.report.refuse_contested(other, objects);
        self.drop_unusable_plan();
    }

    /// Whether it has a plan that could be applied, were it not provisional.
    pub(crate) fn is_provisional(&self) -> bool {
        self.saved
            .as_ref()
            .is_some_and(|it| it.assumed().is_provisional())
    }

    /// A stack whose state an apply of this plan would write too, and that is frozen by the settings of `head`.
    pub fn frozen_partner(&self, head: &Consumer) -> Result<Option<(&'t StackId, Freeze)>, Error> {
        match &self.saved {
            Some(stack) => stack.assumed().frozen_partner(head),
            None => Ok(None),
        }
    }

    /// Adds those that its report lacks.
    pub(crate) fn add_notes(&mut self, notes: impl IntoIterator<Item = Safe>) {
        for note in notes {
            if !self.report.notes.contains(&note) {
                self.report.notes.push(note);
            }
        }
    }

    pub(crate) fn into_parts(self) -> (StackReport, Option<Prepared<'t>>) {
        (self.report, self.saved)
    }

    fn drop_unusable_plan(&mut self) {
        if self.report.status != Status::Changes {
            self.saved = None;
        }
    }
}
