//! A stack whose saved plan has run to its end.

use yiac_engine::StateLocking;
use yiac_plan::{Safe, StackReport, Status};

use crate::{Prepared, Session};

/// How many of a second plan's changes a note names.
const NAMED: usize = 10;

pub(crate) struct Applied<'t> {
    stack: Prepared<'t>,
    report: StackReport,
}

impl<'t> Applied<'t> {
    pub fn new(stack: Prepared<'t>, mut report: StackReport) -> Self {
        report.status = Status::Applied;
        Self { stack, report }
    }

    /// Plans again, and notes in the report if the apply did not hold.
    pub async fn plan_again(&mut self, session: &Session<'_>) {
        self.stack.addresses_mut().replaced.clear();
        let note = match self.stack.save_plan(session, StateLocking::Unlocked).await {
            Ok(Some(plan)) if plan.changes.is_empty() => return,
            Ok(Some(plan)) => {
                let left = plan.changes.iter().take(NAMED);
                let left: Vec<_> = left
                    .map(|it| format!("{} `{}`", it.verb(), it.label))
                    .collect();
                format!(
                    "A second plan after the apply is not clean, so this may change on every run: {}.",
                    left.join(", ")
                )
            }
            Ok(None) => "A second plan after the apply lacked another stack's values.".to_owned(),
            Err(failure) => format!(
                "A second plan after the apply failed: {}",
                failure.error.summary()
            ),
        };
        self.report.notes.push(Safe::from_input(note));
    }

    pub fn into_report(self) -> StackReport {
        self.report
    }
}
