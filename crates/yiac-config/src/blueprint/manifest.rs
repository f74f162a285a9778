//! Reads `blueprint.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::expand::{check_variable_name, find_cycle};
use crate::{Diagnostic, Kind, Node, Shape, Span, typed};

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Manifest>);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Manifest {
    /// What a stack from this blueprint is.
    description: String,
    /// The values in which its stacks differ.
    inputs: BTreeMap<String, Declaration>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Declaration {
    /// A type as in `variables.tf`, such as `string` or `map(number)`; by default `any`.
    r#type: Option<String>,
    /// What the value means.
    description: String,
    /// The value where neither `with` nor a variable gives one. An input without a default is required.
    default: Value,
}

/// One of a blueprint's inputs.
pub struct Input {
    /// Where it is declared.
    pub span: Span,
    pub shape: Shape,
    pub description: String,
    /// `None` if the input is required.
    pub default: Option<Node>,
}

/// The blueprint's description and inputs. `None` if the file has errors.
pub(super) fn read(
    mut written: Node,
    errors: &mut Vec<Diagnostic>,
) -> Option<(String, BTreeMap<String, Input>)> {
    let before = errors.len();
    let mut defaults = BTreeMap::new();
    if let Some(Node {
        kind: Kind::Map(declared),
        ..
    }) = written.get_mut("inputs")
    {
        for (name, declaration) in declared {
            errors.extend(check_variable_name(name));
            let default = declaration
                .pairs()
                .iter()
                .find(|(key, _)| key.key() == "default");
            defaults.extend(default.map(|(_, value)| (name.key().to_owned(), value.clone())));
            declaration.take("default");
        }
    }
    errors.extend(find_cycle(defaults.keys().map(String::as_str), &|name| {
        defaults.get(name)
    }));
    let mut manifest: Manifest = typed(&written, &SHAPE, errors)?;
    let mut inputs = BTreeMap::new();
    for (name, node) in written.get("inputs").into_iter().flat_map(Node::pairs) {
        let declaration = manifest.inputs.remove(name.key()).unwrap_or_default();
        let Some(shape) = declaration
            .r#type
            .as_deref()
            .map_or(Some(Shape::Any), Shape::parse)
        else {
            let help = "use string, number, bool, any, list(), set(), map(), tuple() and object()";
            let message = format!("cannot read the type of `{}`", name.key());
            errors.push(Diagnostic::new(
                &node.get("type").unwrap_or(name).span,
                message,
                help,
            ));
            continue;
        };
        let input = Input {
            span: name.span.clone(),
            shape,
            description: declaration.description,
            default: defaults.remove(name.key()),
        };
        inputs.insert(name.key().to_owned(), input);
    }
    (errors.len() == before).then_some((manifest.description, inputs))
}
