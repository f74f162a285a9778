//! Reads the states of the YAML stacks that a stack reads from, to learn their secrets and which values exist.

use std::collections::BTreeMap;

use futures::future::join_all;
use serde_json::Value;
use yiac_engine::State;
use yiac_error::Error;
use yiac_plan::{Borrowed, Read, Redactor, Secrets, state_attribute};
use yiac_repo::store::stored_schemas;
use yiac_stack::{Crossing, Holder, Secrecy};

use crate::missing_state::is_first_write;
use crate::{Connected, Session, Target, clear, remote_state};

/// What a stack gets from other stacks.
#[derive(Default)]
pub struct Upstreams {
    pub reads: Vec<Read>,
    /// The values that no state holds yet.
    missing: Vec<Crossing>,
    /// The labels of the data sources whose stack has no state.
    stateless: Vec<String>,
}

impl Session<'_> {
    /// Decides how each value from another YAML stack arrives: sensitive only where it is a secret there.
    pub(super) async fn read_upstreams(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
    ) -> Result<(), Error> {
        let (graph, crossings) = (&target.consumer.graph, stack.root.crossings.clone());
        let sources: BTreeMap<_, _> = crossings
            .iter()
            .map(|it| (it.upstream, it.source.as_str()))
            .collect();
        let states = join_all(sources.values().map(|source| pull(stack, source))).await;
        let (mut upstreams, mut secret) = (std::mem::take(&mut stack.upstreams), Vec::new());
        for ((&upstream, &source), state) in sources.iter().zip(states) {
            let state = state
                .map_err(|error| self.explain(target, stack, &error))?
                .0;
            upstreams
                .stateless
                .extend(state.is_null().then(|| source.to_owned()));
            let own: Vec<_> = crossings
                .iter()
                .filter(|it| it.upstream == upstream)
                .collect();
            let mut ordinary = graph.ordinary_exports(upstream, &Default::default());
            if !state.is_null() && own.iter().any(|it| !ordinary.contains(&it.output)) {
                self.fetch_schemas(target.consumer, &[upstream]).await?;
                ordinary = graph.ordinary_exports(
                    upstream,
                    &stored_schemas(target.consumer, &[upstream], self.host),
                );
            }
            let mut secrets = Secrets::default();
            secrets.learn_state(&state);
            secrets.add_ordinary_exports(ordinary.clone());
            let redactor = secrets.redactor();
            stack.secrets.learn_state(&state);
            if own
                .iter()
                .filter_map(|it| exported(&state, &it.output, it.field.as_deref()))
                .any(|it| redactor.finds_secret(it))
            {
                // The other stack's code accounts for the ordinary leaves of a document that it made.
                let root =
                    target
                        .consumer
                        .root_of(upstream, self.host, &[], &Default::default())?;
                clear::learn_code(target.consumer, &root, &mut stack.secrets);
            }

            for crossing in own {
                let (output, field) = (crossing.output.clone(), crossing.field.clone());
                let mut read = Read {
                    stack: graph.stacks[upstream].id.clone(),
                    output,
                    field,
                    borrowed: None,
                };
                let secrecy_of = |value| {
                    if ordinary.contains(&crossing.output) {
                        secrecy(value, &redactor)
                    } else {
                        Secrecy::Whole
                    }
                };
                let held = || {
                    graph
                        .holders(crossing)
                        .iter()
                        .find_map(|holder| held_by(holder, &state))
                };
                let secrecy = if let Some(value) =
                    exported(&state, &crossing.output, crossing.field.as_deref())
                {
                    let secrecy = secrecy_of(value.clone());
                    stack.root.read_exported(crossing, &secrecy);
                    secrecy
                } else if let Some(value) = held() {
                    read.borrowed =
                        Some(Borrowed::new(&read, crossing.address(), &value, &redactor));
                    let (json, secrecy) = (value.to_string(), secrecy_of(value));
                    let variable = stack.root.read_variable(crossing, &secrecy);
                    stack
                        .workspace
                        .engine
                        .env
                        .insert(format!("TF_VAR_{variable}").into(), json.into());
                    secrecy
                } else {
                    upstreams.missing.push(crossing.clone());
                    stack.lacks.push(read.stack.clone());
                    Secrecy::None
                };
                secret.extend((!matches!(secrecy, Secrecy::None)).then_some(crossing));
                upstreams.reads.push(read);
            }
        }
        graph.mark_exports(target.at, &secret, &mut stack.root);
        stack.upstreams = upstreams;
        Ok(())
    }
}

impl Connected {
    /// Makes the values that do not exist yet unknown, so that a plan can show the stack's other changes.
    /// Says whether that was all that the stack lacked. Such a plan must never be applied.
    pub(super) fn leave_missing_values_unknown(&mut self) -> Result<bool, Error> {
        if self.lacks.len() > self.upstreams.missing.len() {
            return Ok(false);
        }
        self.upstreams
            .missing
            .iter()
            .for_each(|crossing| self.root.read_unknown(crossing));
        if let Some(sources) = self.root.json["data"]["terraform_remote_state"].as_object_mut() {
            sources.retain(|label, _| !self.upstreams.stateless.contains(label));
        }
        // The engine refuses a section with no block in it.
        if let Some(data) = self.root.json["data"].as_object_mut() {
            data.retain(|_, blocks| blocks.as_object().is_some_and(|blocks| !blocks.is_empty()));
        }
        if let Some(root) = self.root.json.as_object_mut() {
            root.retain(|_, section| {
                section
                    .as_object()
                    .is_none_or(|section| !section.is_empty())
            });
        }
        self.lacks.clear();
        let path = self.workspace.dir.join(yiac_engine::ROOT_FILE);
        std::fs::write(&path, self.root.text())
            .map(|()| true)
            .map_err(|error| Error::file(&path, error))
    }
}

/// The state that one of the root's data sources reads, with the same settings and identity.
async fn pull(stack: &Connected, source: &str) -> Result<State, yiac_engine::Error> {
    let settings = &stack.root.json["data"]["terraform_remote_state"][source];
    let backend = settings["backend"].as_str().unwrap_or_default();
    match remote_state::pull(stack.workspace.engine.clone(), backend, &settings["config"]).await {
        Err(yiac_engine::Error::Engine(messages)) if messages.iter().any(is_first_write) => {
            Ok(State::default())
        }
        pulled => pulled,
    }
}

fn exported<'a>(state: &'a Value, output: &str, field: Option<&str>) -> Option<&'a Value> {
    let value = state["outputs"][output].get("value")?;
    field.map_or(Some(value), |field| value.get(field))
}

fn held_by(holder: &Holder, state: &Value) -> Option<Value> {
    let value = match holder {
        Holder::Output { name, field } => exported(state, name, field.as_deref()).cloned(),
        Holder::Attribute { address, name } => state_attribute(state, address, name),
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
