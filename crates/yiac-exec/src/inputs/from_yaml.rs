//! Reads the states of the YAML stacks that a stack reads from, to learn their secrets and which values exist.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::join_all;
use serde_json::Value;
use yiac_engine::{Engine, Message, State};
use yiac_plan::{Borrowed, Read, Redactor, Secrets};
use yiac_repo::store::stored_schemas;
use yiac_stack::{Code, Crossing, Holder, Root, Secrecy};

use super::Inputs;
use crate::redaction::learn_code;
use crate::transfer::Incoming;
use crate::{Failure, Opened, Session};

/// Decides how each value from another YAML stack arrives in `root`: sensitive only where it is a secret there.
pub async fn read_yaml_stacks(
    session: &Session<'_>,
    stack: &mut Opened<'_>,
    root: &mut Root,
    inputs: &mut Inputs,
) -> Result<(), Failure> {
    let (graph, crossings) = (&stack.target().consumer.graph, root.crossings().to_vec());
    let sources: BTreeMap<_, _> = crossings
        .iter()
        .map(|it| (it.upstream, it.source.as_str()))
        .collect();
    let engine = &stack.area().workspace.engine;
    let states = join_all(sources.values().map(|source| pull(engine, root, source))).await;
    let mut secret = Vec::new();
    for ((&at, &source), state) in sources.iter().zip(states) {
        let state =
            state.map_err(|error| stack.explain_in(session, &error, &Code::from(&*root)))?;
        // A remote backend gives an empty state in place of none.
        let is_stateless = !state.was_written() && state.output_names().next().is_none();
        let missing_before = inputs.missing.len();
        let own: Vec<_> = crossings.iter().filter(|it| it.upstream == at).collect();
        let upstream = Upstream::learn(session, stack, at, state, &own).await?;
        for crossing in own {
            let mut read = Read {
                stack: graph.stacks[at].id.clone(),
                output: crossing.output.clone(),
                field: crossing.field.clone(),
                borrowed: None,
            };
            let held = || {
                graph
                    .holders(crossing)
                    .iter()
                    .find_map(|holder| held_by(holder, &upstream.state))
                    .or_else(|| {
                        upstream
                            .incoming
                            .value(stack.target(), crossing, &upstream.state)
                    })
            };
            let secrecy = if let Some(value) = upstream.exported(crossing) {
                let secrecy = upstream.secrecy(crossing, value.clone());
                root.read_exported(crossing, &secrecy);
                secrecy
            } else if let Some(value) = held() {
                read.borrowed = Some(Borrowed::new(
                    &read,
                    crossing.address(),
                    &value,
                    &upstream.redactor,
                ));
                let (json, secrecy) = (value.to_string(), upstream.secrecy(crossing, value));
                stack
                    .area_mut()
                    .set_variable(&root.read_variable(crossing, &secrecy), json);
                secrecy
            } else {
                inputs.missing.push((read.stack.clone(), crossing.clone()));
                Secrecy::None
            };
            if !matches!(secrecy, Secrecy::None) {
                secret.push(crossing);
            }
            inputs.reads.push(read);
        }
        match is_stateless {
            // The engine cannot read a state that is not there, and every value came from elsewhere.
            true if inputs.missing.len() == missing_before => {
                root.remove_remote_states(&[source.to_owned()])
            }
            true => inputs.stateless.push(source.to_owned()),
            false => {}
        }
    }
    graph.mark_exports(stack.target().at, &secret, root);
    Ok(())
}

/// Another YAML stack's state, and what is secret in it.
struct Upstream {
    state: State,
    incoming: Incoming,
    /// Its outputs that are as secret as their values, and no more.
    ordinary: BTreeSet<String>,
    redactor: Redactor,
}

impl Upstream {
    /// Teaches `reader` the secrets of the stack at `at`, from which it takes `crossings`.
    async fn learn(
        session: &Session<'_>,
        reader: &mut Opened<'_>,
        at: usize,
        state: State,
        crossings: &[&Crossing],
    ) -> Result<Self, Failure> {
        let consumer = reader.target().consumer;
        let is_absent =
            |it: &&Crossing| exported(&state, &it.output, it.field.as_deref()).is_none();
        let absent: Vec<_> = crossings.iter().copied().filter(is_absent).collect();
        let incoming = Incoming::read(session, reader.target(), &absent, &state).await?;
        let has_values = state.exists() || !incoming.is_empty();
        let mut ordinary = consumer.graph.ordinary_exports(at, &Default::default());
        if has_values && crossings.iter().any(|it| !ordinary.contains(&it.output)) {
            session.toolchain().fetch_schemas(consumer, &[at]).await?;
            ordinary = consumer
                .graph
                .ordinary_exports(at, &stored_schemas(consumer, &[at], session.host));
        }
        let mut secrets = Secrets::default();
        state.add_secrets_to(&mut secrets);
        incoming.add_secrets_to(&mut secrets);
        incoming.add_secrets_to(&mut reader.area_mut().secrets);
        secrets.add_ordinary_exports(ordinary.clone());
        reader.learn_state_secrets(&state);
        let upstream = Self {
            state,
            incoming,
            ordinary,
            redactor: secrets.redactor(),
        };
        let mut values = crossings.iter().filter_map(|it| upstream.exported(it));
        if values.any(|value| upstream.redactor.finds_secret(value)) {
            // The other stack's code accounts for the ordinary leaves of a document that it made.
            let code = consumer.code_of(at, session.host, &Default::default())?;
            learn_code(consumer, &code, &mut reader.area_mut().secrets);
        }
        Ok(upstream)
    }

    fn exported(&self, crossing: &Crossing) -> Option<&Value> {
        exported(&self.state, &crossing.output, crossing.field.as_deref())
    }

    fn secrecy(&self, crossing: &Crossing, value: Value) -> Secrecy {
        if self.ordinary.contains(&crossing.output) {
            secrecy(value, &self.redactor)
        } else {
            Secrecy::Whole
        }
    }
}

/// The state that one of the root's data sources reads, with the same settings and identity.
async fn pull(engine: &Engine, root: &Root, source: &str) -> Result<State, yiac_engine::Error> {
    let (backend, settings) = root.remote_state(source);
    match crate::state::pull(engine.clone(), backend, settings).await {
        Err(error) if error.messages().iter().any(Message::is_refused_first_write) => {
            Ok(State::default())
        }
        pulled => pulled,
    }
}

fn exported<'a>(state: &'a State, output: &str, field: Option<&str>) -> Option<&'a Value> {
    let value = state.output(output)?.value;
    field.map_or(Some(value), |field| value.get(field))
}

pub fn held_by(holder: &Holder, state: &State) -> Option<Value> {
    let value = match holder {
        Holder::Output { name, field } => exported(state, name, field.as_deref()).cloned(),
        Holder::Attribute { address, name } => state.attribute(address, name),
    };
    // A module's outputs hold null in place of a sensitive one.
    value.filter(|value| !value.is_null())
}

fn secrecy(value: Value, upstream: &Redactor) -> Secrecy {
    match value {
        _ if !upstream.may_be_secret(&value) => Secrecy::None,
        Value::Object(fields) => {
            let fields = fields
                .into_iter()
                .map(|(name, field)| (name, secrecy(field, upstream)));
            Secrecy::Fields(
                fields
                    .filter(|(_, secrecy)| !matches!(secrecy, Secrecy::None))
                    .collect(),
            )
        }
        _ => Secrecy::Whole,
    }
}
