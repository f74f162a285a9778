//! `yiac doctor`: what a consumer still lacks, from its files to its state storage and GitHub.

mod binding;
mod existing;
mod files;
mod github;
mod identities;
mod isolation;
mod storage;
mod tools;

use serde::Serialize;
use yiac_config::Resolved;
use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{Phase, Progress, Session};
use yiac_host::Host;
use yiac_plan::Safe;
use yiac_repo::Consumer;
use yiac_stack::Stack;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckStatus {
    Ok,
    /// Also for a check that could not be made.
    Warning,
    Failure,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Check {
    pub name: Safe,
    pub status: CheckStatus,
    pub message: Safe,
    pub fix: Safe,
}

impl Check {
    fn new(status: CheckStatus, name: &str, message: &str, fix: &str) -> Self {
        let one_line =
            |text: &str| Safe::from_input(text.split_whitespace().collect::<Vec<_>>().join(" "));
        Self {
            name: one_line(name),
            status,
            message: one_line(message.trim_end().trim_end_matches('.')),
            fix: one_line(fix),
        }
    }

    fn ok(name: &str, message: &str) -> Self {
        Self::new(CheckStatus::Ok, name, message, "")
    }

    fn warning(name: &str, message: &str, fix: &str) -> Self {
        Self::new(CheckStatus::Warning, name, message, fix)
    }

    fn failure(name: &str, message: &str, fix: &str) -> Self {
        Self::new(CheckStatus::Failure, name, message, fix)
    }

    fn unchecked(name: &str, why: &str, fix: &str) -> Self {
        Self::warning(name, &format!("not checked: {why}"), fix)
    }

    /// Makes a check of an error's first problem. `fix` serves if that has no help of its own.
    fn from_error(
        make: fn(&str, &str, &str) -> Self,
        name: &str,
        error: &Error,
        fix: &str,
    ) -> Self {
        let problem = error.problems().remove(0);
        let message = format!(
            "{}. {}",
            problem.message.trim_end_matches('.'),
            problem.detail
        );
        make(
            name,
            &message,
            if problem.help.is_empty() {
                fix
            } else {
                &problem.help
            },
        )
    }
}

/// The stacks whose settings load, each with its place.
fn stacks(consumer: &Consumer) -> impl Iterator<Item = (usize, &Stack, &Resolved)> {
    consumer
        .graph
        .stacks
        .iter()
        .enumerate()
        .filter_map(|(at, stack)| Some((at, stack, stack.resolved.as_ref()?)))
}

pub async fn examine(consumer: &Consumer, host: &Host, progress: &dyn Progress) -> Vec<Check> {
    let machine = Machine::measure(consumer.graph.stacks.len(), None);
    let session = Session::new(consumer, host, progress, Phase::Plan, machine);
    let mut checks = files::check(&session).await;
    checks.extend(tools::check(&session).await);
    checks.extend(identities::check(consumer));
    checks.extend(isolation::check(consumer));
    checks.extend(binding::check(consumer, host));
    checks.extend(storage::check(&session).await);
    checks.extend(existing::check(&session).await);
    checks.extend(github::check(consumer, host).await);
    checks
}
