//! Renders a stack's declared outputs, and the exports through which other stacks read them.

use serde_json::json;
use yiac_config::Data;

use super::crossing::secret_export;
use super::{Origin, Root};
use crate::address::{Class, Key};
use crate::{Schemas, StackGraph};

impl StackGraph {
    pub(super) fn add_outputs(&self, at: usize, schemas: &Schemas, root: &mut Root) {
        let stack = &self.stacks[at];
        for (name, output) in &stack.outputs {
            let (key, uses) = (Key::output(name), &output.uses);
            let is_secret = !self.is_ordinary(at, &key, name, schemas);
            let is_constant = uses.edges.is_empty() && uses.outputs.is_empty();
            let value = if is_secret || is_constant {
                output.value.clone()
            } else {
                null_if_sensitive(&output.value)
            };
            root.json["output"][name] =
                json!({ "value": value.to_expression(), "sensitive": is_secret });
            let origin = Origin {
                entry: key.to_string(),
                span: output.span.clone(),
                fields: Vec::new(),
                may_read_secret: is_secret || !is_constant,
                inputs: output
                    .inputs
                    .iter()
                    .map(|it| (name.clone(), it.clone()))
                    .collect(),
            };
            root.origins.insert(key.address(), origin);
        }
        // A reader needs the value even if it is sensitive or null, and a state keeps no output that is null itself.
        let read = stack
            .exports
            .iter()
            .filter(|it| it.0.class == Class::Output);
        for (name, output) in read.filter_map(|(_, name)| stack.outputs.get_key_value(name)) {
            let value = json!({ name: output.value.to_expression() });
            root.json["output"][secret_export(name)] = json!({ "value": value, "sensitive": true });
        }
    }
}

/// Only the engine can tell whether an entry made a value from a secret, and it fails if a plain output holds one.
/// An index takes the marks of the one item that it picks, where a condition would take those of both results.
fn null_if_sensitive(value: &Data) -> Data {
    let value = value.to_hcl();
    Data::Code(format!(
        "[{value}, null][issensitive(jsonencode({value})) ? 1 : 0]"
    ))
}
