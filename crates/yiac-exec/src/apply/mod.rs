//! Applies a saved plan, and reports how far it got.

mod partial;
mod rescue;

use std::cell::RefCell;
use std::path::PathBuf;

use yiac_engine::{Event, FailedApply, Message, State};
use yiac_error::stop;
use yiac_plan::{Redactor, Safe, StackReport, Warning};

use crate::stage::Applied;
use crate::{Planned, Prepared, Session, hooks};

/// What an apply job does beyond an apply on a laptop.
#[derive(Default)]
pub struct ApplyOptions {
    /// Whether to check, with a second plan, that the apply held.
    pub plans_again: bool,
    /// Where to leave an encrypted copy of a state that cannot be saved.
    pub rescue_dir: Option<PathBuf>,
}

pub(crate) async fn apply(
    session: &Session<'_>,
    planned: Planned<'_>,
    options: &ApplyOptions,
) -> StackReport {
    let planned = crate::transfer::finish_handovers(session, planned).await;
    let (mut report, saved) = planned.into_parts();
    let Some(mut stack) = saved else {
        return report;
    };
    let redactor = stack.secrets().redactor();
    let (result, events) = run(session, &stack, &report.state, &redactor).await;
    match result {
        Ok(()) => {
            // The apply has judged each check again, with all values known.
            report.warnings.retain(|warning| !warning.is_check);
            if !stack.workspace().warnings().is_empty() {
                let new_state = learn_new_secrets(&mut stack).await;
                add_warnings(&mut report, &stack, new_state.as_ref());
            }
            crate::outputs::report_applied(&stack, &mut report).await;
            let hooks_ran = hooks::after_apply(session, &mut stack).await;
            let mut applied = Applied::new(stack, report);
            if options.plans_again && !yiac_engine::is_interrupted() {
                applied.plan_again(session).await;
            }
            report = applied.into_report();
            if let Err(error) = hooks_ran {
                hooks::fail_after_apply(&mut report, &error);
            }
        }
        Err(FailedApply {
            mut error,
            stranded,
        }) => {
            let (new_state, rescue) = match stranded {
                Some(stranded) => {
                    drop_recovery_advice(&mut error);
                    let (state, problem) =
                        rescue::rescue_state(session, &mut stack, stranded, options).await;
                    (state, Some(problem))
                }
                None => (learn_new_secrets(&mut stack).await, None),
            };
            if new_state.is_none() {
                withhold(&mut error);
            }
            stop(&mut report, &stack.explain(session, &error).error);
            partial::account_for(&mut report, &events, new_state.as_ref(), &redactor);
            add_warnings(&mut report, &stack, new_state.as_ref());
            report.errors.splice(0..0, rescue);
        }
    }
    session.finish(&report);
    report
}

/// Runs the engine's apply, and shows its progress. `location` names the state.
async fn run(
    session: &Session<'_>,
    stack: &Prepared<'_>,
    location: &str,
    redactor: &Redactor,
) -> (Result<(), FailedApply>, Vec<Event>) {
    let (id, events) = (stack.target().id(), RefCell::new(Vec::new()));
    session.say(id, "applying");
    let on_event = |event: Event| {
        let progress = match (event.is_done, event.seconds) {
            (true, seconds) => format!(", done in {seconds}s"),
            (false, 0) => String::new(),
            (false, seconds) => format!(", {seconds}s so far"),
        };
        let label = stack.label(&event.address.redact_address(redactor));
        let doing = format!("{} {label}{progress}", event.operation.word());
        session.progress.step(id, &redactor.text(&doing));
        events.borrow_mut().push(event);
    };
    let warn = async {
        yiac_engine::interrupted().await;
        let unlock = format!(
            "if it is killed first, release the lock on {location} with `yiac unlock {id}`"
        );
        session.say(
            id,
            &format!("stopping: the engine is saving its state; {unlock}"),
        );
        std::future::pending().await
    };
    let applying = stack.workspace().apply(&on_event);
    let result = tokio::select! { result = applying => result, result = warn => result };
    (result, events.take())
}

/// A provider's words may quote a secret that this very apply made, and only the new state says which those are.
async fn learn_new_secrets(stack: &mut Prepared<'_>) -> Option<State> {
    let state = stack.workspace().pull().await.ok()?;
    state.add_secrets_to(stack.secrets_mut());
    Some(state)
}

/// The engine says to push a file that has since moved, or to copy a state that it printed and that no log shows.
fn drop_recovery_advice(error: &mut yiac_engine::Error) {
    let yiac_engine::Error::Engine(messages) = error else {
        return;
    };
    if !messages.iter().all(Message::is_recovery_advice) {
        messages.retain(|message| !message.is_recovery_advice());
    }
}

/// Hides the errors that are about a resource, for when the new state, and so its secrets, could not be read.
fn withhold(error: &mut yiac_engine::Error) {
    let yiac_engine::Error::Engine(messages) = error else {
        return;
    };
    for message in messages
        .iter_mut()
        .filter(|it| it.address.is_some() || it.range.is_some() || it.is_from_provider)
    {
        message.summary = "It did not finish".into();
        message.detail =
            "The error is withheld: it may quote a secret, and the state was not read to check."
                .into();
    }
}

/// `new_state` is the state after the apply, if it was read and its secrets learned.
fn add_warnings(report: &mut StackReport, stack: &Prepared, new_state: Option<&State>) {
    let warnings = stack.warnings();
    if new_state.is_some() {
        report.warnings = Warning::merge(report.warnings.drain(..).chain(warnings));
    } else if !warnings.is_empty() {
        report.notes.push(Safe::literal(
            "The apply's warnings are withheld: they may quote a secret, and the state was not read to check.",
        ));
    }
}
