//! Applies a saved plan, and plans again to see that it held.

use std::cell::RefCell;
use std::path::PathBuf;

use yiac_engine::{Event, FailedApply, State};
use yiac_error::stop;
use yiac_plan::{Safe, StackReport, Status, Warning};

use crate::plan::Planned;
use crate::{Connected, Session, Target, partial};

/// What an apply job does beyond an apply on a laptop.
#[derive(Default)]
pub struct ApplyOptions {
    pub plans_again: bool,
    /// Where to leave an encrypted copy of a state that cannot be saved.
    pub rescue_dir: Option<PathBuf>,
}

impl Connected {
    /// What the plan calls the resource at an address.
    pub(super) fn label(&self, address: &str) -> String {
        if self.root.folder.is_some() {
            address.to_owned()
        } else {
            super::describe::label(address)
        }
    }
}

impl Session<'_> {
    pub async fn apply(&self, planned: Planned<'_>, apply_options: &ApplyOptions) -> StackReport {
        let Planned {
            target,
            mut report,
            stack,
        } = planned;
        let Some(mut stack) = stack else {
            return report;
        };
        self.say(target.id(), "applying");
        let (redactor, events) = (stack.secrets.redactor(), RefCell::new(Vec::new()));
        let on_event = |event: Event| {
            let progress = match (event.is_done, event.seconds) {
                (true, seconds) => format!(", done in {seconds}s"),
                (false, 0) => String::new(),
                (false, seconds) => format!(", {seconds}s so far"),
            };
            let label = stack.label(&event.address.redact_address(&redactor));
            self.progress.step(
                target.id(),
                &redactor.text(&format!("{} {label}{progress}", event.operation.word())),
            );
            events.borrow_mut().push(event);
        };
        let applying = stack.workspace.apply(&on_event);
        let warn = async {
            yiac_engine::interrupted().await;
            let unlock = format!(
                "if it is killed first, release the lock on {} with `yiac unlock {}`",
                report.state,
                target.id()
            );
            self.say(
                target.id(),
                &format!("stopping: the engine is saving its state; {unlock}"),
            );
            std::future::pending().await
        };
        let result = tokio::select! { result = applying => result, result = warn => result };
        match result {
            Ok(()) => {
                report.status = Status::Applied;
                // The apply has judged each check again, with all values known.
                report.warnings.retain(|warning| !warning.is_check);
                if !stack.workspace.warnings().is_empty() {
                    let is_learned = learn_new_secrets(&mut stack).await.is_some();
                    add_warnings(&mut report, &stack, is_learned);
                }
            }
            Err(FailedApply {
                mut error,
                stranded,
            }) => {
                let (saved, rescue) = match stranded {
                    Some(stranded) => {
                        drop_recovery_advice(&mut error);
                        let (state, problem) = self
                            .rescue_state(&target, &mut stack, stranded, apply_options)
                            .await;
                        (state, Some(problem))
                    }
                    None => (learn_new_secrets(&mut stack).await, None),
                };
                if saved.is_none() {
                    withhold(&mut error);
                }
                stop(&mut report, &self.explain(&target, &stack, &error));
                partial::account_for(&mut report, &events.take(), saved.as_ref(), &redactor);
                add_warnings(&mut report, &stack, saved.is_some());
                report.errors.splice(0..0, rescue);
            }
        }
        if report.status == Status::Applied
            && apply_options.plans_again
            && !yiac_engine::is_interrupted()
        {
            self.plan_again(&target, &mut stack, &mut report).await;
        }
        self.finish(&report);
        report
    }

    async fn plan_again(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
        report: &mut StackReport,
    ) {
        let note = match self.saved_plan(target, stack, false).await {
            Ok(Some(plan)) if plan.changes.is_empty() => return,
            Ok(Some(plan)) => {
                let left: Vec<_> = plan
                    .changes
                    .iter()
                    .take(10)
                    .map(|it| format!("{} `{}`", it.verb(), it.label))
                    .collect();
                format!(
                    "A second plan after the apply is not clean, so this may change on every run: {}.",
                    left.join(", ")
                )
            }
            Ok(None) => "A second plan after the apply lacked another stack's values.".to_owned(),
            Err(error) => format!(
                "A second plan after the apply failed: {}",
                error.problems().first().map_or("", |it| &it.message)
            ),
        };
        report.notes.push(Safe::from_input(note));
    }
}

/// A provider's words may quote a secret that this very apply made, and only the new state says which those are.
async fn learn_new_secrets(stack: &mut Connected) -> Option<State> {
    stack
        .workspace
        .pull()
        .await
        .ok()
        .inspect(|state| stack.secrets.learn_state(&state.0))
}

/// The engine says to push a file that has since moved, or to copy a state that it printed and that no log shows.
fn drop_recovery_advice(error: &mut yiac_engine::Error) {
    let yiac_engine::Error::Engine(messages) = error else {
        return;
    };
    let is_advice = |message: &yiac_engine::Message| message.mentions("state push errored.tfstate");
    if !messages.iter().all(is_advice) {
        messages.retain(|message| !is_advice(message));
    }
}

/// For when the new state could not be read.
fn withhold(error: &mut yiac_engine::Error) {
    let yiac_engine::Error::Engine(messages) = error else {
        return;
    };
    for message in messages
        .iter_mut()
        .filter(|it| it.address.is_some() || it.range.is_some())
    {
        message.summary = "It did not finish".into();
        message.detail =
            "The error is withheld: it may quote a secret, and the state was not read to check."
                .into();
    }
}

fn add_warnings(report: &mut StackReport, stack: &Connected, knows_new_secrets: bool) {
    let warnings = stack.warnings();
    if knows_new_secrets {
        report.warnings = Warning::merge(report.warnings.drain(..).chain(warnings));
    } else if !warnings.is_empty() {
        report.notes.push(Safe::literal(
            "The apply's warnings are withheld: they may quote a secret, and the state was not read to check.",
        ));
    }
}
