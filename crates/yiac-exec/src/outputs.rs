//! A stack's outputs as people and deploy jobs may see them.

use std::collections::BTreeMap;

use serde_json::Value;
use yiac_engine::State;
use yiac_plan::{Safe, Secrets, StackReport};
use yiac_stack::{Stack, output_name};

use crate::Prepared;

/// What a state holds of one of the names under `outputs`.
#[derive(Clone, PartialEq)]
pub enum Declared {
    Plain(Value),
    /// Some part of it is, or may be, a secret.
    Sensitive,
    /// It is null, is not applied yet, or was left out of the state because the engine marked it.
    Absent,
}

pub struct Outputs {
    /// By the names under a YAML stack's `outputs`.
    pub declared: BTreeMap<String, Declared>,
    /// A YAML stack's by entry, or an existing stack's by name, with their secrets hidden.
    pub others: BTreeMap<String, Value>,
}

impl Outputs {
    /// Hides `secrets`, and those of the state itself.
    pub(crate) fn read(stack: &Stack, state: &State, secrets: Secrets) -> Self {
        let redacted = state.redacted_outputs(secrets);
        let read = |name: &str| match state.output(name) {
            None => Declared::Absent,
            Some(it) if it.is_sensitive || *it.value != redacted[name] => Declared::Sensitive,
            Some(it) => Declared::Plain(it.value.clone()),
        };
        let names = stack.output_names();
        let declared: BTreeMap<_, _> = names.map(|it| (it.to_owned(), read(it))).collect();
        let all = redacted.as_object().into_iter().flatten();
        let others = all
            .map(|(name, value)| (output_name(name).unwrap_or(name.clone()), value.clone()))
            .filter(|(name, _)| !declared.contains_key(name))
            .collect();
        Self { declared, others }
    }

    /// The declared values that are not sensitive.
    pub fn plain(&self) -> BTreeMap<String, Value> {
        let plain = |(name, output): (&String, &Declared)| match output {
            Declared::Plain(value) => Some((name.clone(), value.clone())),
            Declared::Sensitive | Declared::Absent => None,
        };
        self.declared.iter().filter_map(plain).collect()
    }
}

/// Gives the report of a stack that has no changes its declared values.
pub(crate) fn report_unchanged(stack: &Prepared, report: &mut StackReport) {
    if declares_outputs(stack) {
        report.outputs = plain_values(stack, stack.state());
    }
}

/// Gives the report of a stack that has just been applied its declared values.
pub(crate) async fn report_applied(stack: &Prepared<'_>, report: &mut StackReport) {
    if !declares_outputs(stack) {
        return;
    }
    match stack.workspace().pull().await {
        Ok(state) => report.outputs = plain_values(stack, &state),
        Err(_) => report.notes.push(Safe::literal(
            "Its outputs could not be read after the apply. `yiac output` tries again.",
        )),
    }
}

fn declares_outputs(stack: &Prepared) -> bool {
    stack.target().stack().output_names().next().is_some()
}

fn plain_values(stack: &Prepared, state: &State) -> BTreeMap<String, Value> {
    Outputs::read(stack.target().stack(), state, stack.secrets().clone()).plain()
}
