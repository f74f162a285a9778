//! Reads the outputs that a stack needs from existing stacks.

use std::cell::LazyCell;

use serde_json::Value;
use yiac_plan::Read;
use yiac_stack::{Code, Secrecy};
use yiac_types::StackId;

use super::Inputs;
use crate::{Failure, Opened, Session, driver};

/// One output, which a rendered root takes as a variable.
pub struct Output {
    pub stack: StackId,
    pub name: String,
    /// Its value, which may be a secret.
    pub json: String,
    pub secrecy: Secrecy,
}

/// Learns those stacks' secrets, and notes in `inputs` what is read and who has not applied it. Gives the values if
/// `code` is rendered, since only an existing stack fetches them itself.
pub async fn read_existing_stacks(
    session: &Session<'_>,
    stack: &mut Opened<'_>,
    code: &Code<'_>,
    inputs: &mut Inputs,
) -> Result<Vec<Output>, Failure> {
    let (graph, mut outputs) = (&stack.target().consumer.graph, Vec::new());
    for (&upstream, wanted) in &stack.target().stack().wanted {
        let upstream = &graph.stacks[upstream];
        let state = driver::read_for(session, &upstream.source, stack, code).await?;
        state.add_secrets_to(&mut stack.area_mut().secrets);
        let has_all = wanted.required.iter().all(|path| state.has_output_at(path));
        if state.output_names().next().is_none() || !has_all {
            inputs.unapplied.push(upstream.id.clone());
        }
        let reads_all = wanted.read.contains("");
        let read = wanted
            .read
            .iter()
            .chain(state.output_names().filter(|_| reads_all));
        inputs.reads.extend(read.map(|output| Read {
            stack: upstream.id.clone(),
            output: output.clone(),
            field: None,
            borrowed: None,
        }));
        if code.root().is_none() {
            continue;
        }
        let redactor = LazyCell::new(|| stack.area().secrets.redactor());
        for name in &wanted.read {
            let output = state.output(name);
            let value = output.as_ref().map_or(&Value::Null, |it| it.value);
            let is_secret =
                output.is_some_and(|it| it.is_sensitive) || redactor.finds_secret(value);
            outputs.push(Output {
                stack: upstream.id.clone(),
                name: name.clone(),
                json: value.to_string(),
                secrecy: if is_secret {
                    Secrecy::Whole
                } else {
                    Secrecy::None
                },
            });
        }
    }
    Ok(outputs)
}
