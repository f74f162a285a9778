//! Reads the `use` setting, in which each key is a stack.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use yiac_types::StackId;

use super::{BLUEPRINTS_FOLDER, Blueprint, Library};
use crate::trail::Trail;
use crate::{Diagnostic, Instance, Kind, Node, Shape, suggest, typed};

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<UseSetting>);

/// One stack under `use`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UseSetting {
    /// The blueprint; by default, the one that has the stack's name.
    pub blueprint: Option<String>,
    /// Values for the blueprint's inputs.
    pub with: BTreeMap<String, Value>,
}

/// A key under `use` and its value, as they are written.
pub(crate) struct Use {
    pub name: Node,
    body: Node,
}

/// The stacks that the setting names: a map's keys, or a list's items.
pub(crate) fn uses(setting: Node, errors: &mut Vec<Diagnostic>) -> Vec<Use> {
    let pairs = match setting.kind {
        Kind::Map(pairs) => pairs,
        _ => {
            let bare = |name: &Node| {
                (
                    name.clone(),
                    Node {
                        kind: Kind::Null,
                        span: name.span.clone(),
                    },
                )
            };
            setting.items().iter().map(bare).collect()
        }
    };
    let mut all = BTreeMap::new();
    for (name, body) in pairs {
        let (text, span) = (name.key().to_owned(), name.span.clone());
        if text.is_empty() || text.contains('/') || text.starts_with('.') {
            let help = "write each stack as `NAME: {blueprint: BLUEPRINT, with: {INPUT: VALUE}}`, with no `/` in its name";
            errors.push(Diagnostic::new(
                &span,
                "this is not the name of a stack",
                help,
            ));
        } else if all.insert(text.clone(), Use { name, body }).is_some() {
            errors.push(Diagnostic::new(
                &span,
                format!("`use` names `{text}` twice"),
                "remove one",
            ));
        }
    }
    all.into_values().collect()
}

/// A stack's blueprint, which has no errors of its own, and the inputs that `with` gives.
pub(crate) struct Used<'a> {
    pub blueprint: &'a Blueprint,
    pub instance: Arc<Instance>,
    /// The trail of the blueprint's own text.
    pub trail: Arc<Trail>,
    pub has_unknown_input: bool,
    with: Option<Node>,
}

impl Use {
    /// Finds the blueprint for the stack `id`. `None` if that or this setting has errors.
    pub fn bind<'a>(
        mut self,
        id: &StackId,
        library: &'a Library,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<Used<'a>> {
        // Inputs may hold tags, which the setting's type does not allow.
        let has_inputs = self
            .body
            .get("with")
            .is_some_and(|it| matches!(it.kind, Kind::Map(_)));
        let with = has_inputs.then(|| self.body.take("with")).flatten();
        typed::<UseSetting>(&self.body, &SHAPE, errors)?;
        let name = self.body.get("blueprint").unwrap_or(&self.name);
        let Some(blueprint) = library.get(name.key()) else {
            let near = suggest(name.key(), library.names());
            let help = format!("{near} (a blueprint is a folder in {BLUEPRINTS_FOLDER}/)");
            errors.push(Diagnostic::new(
                &name.span,
                format!("there is no blueprint `{}`", name.key()),
                help,
            ));
            return None;
        };
        let instance = Arc::new(Instance {
            stack: id.clone(),
            blueprint: name.key().to_owned(),
            used_at: self.name.span.clone(),
        });
        let trail = Arc::new(Trail {
            instance: Some(instance.clone()),
            ..Trail::default()
        });
        for mut error in blueprint.errors.iter().cloned() {
            error.span = error.span.by(Some(&trail));
            errors.push(error);
        }
        if !blueprint.errors.is_empty() {
            return None;
        }
        let before = errors.len();
        for (key, _) in with.iter().flat_map(Node::pairs) {
            if !blueprint.inputs.contains_key(key.key()) {
                let near = suggest(key.key(), blueprint.inputs.keys().map(String::as_str));
                let help = format!("{near} (see {}/blueprint.yaml)", blueprint.folder);
                let message = format!(
                    "the blueprint `{}` has no input `{}`",
                    name.key(),
                    key.key()
                );
                errors.push(Diagnostic::new(&key.span.by(Some(&trail)), message, help));
            }
        }
        Some(Used {
            blueprint,
            instance,
            trail,
            has_unknown_input: errors.len() > before,
            with,
        })
    }
}

impl Used<'_> {
    /// The key and the value that `with` has for an input.
    pub fn given(&self, input: &str) -> Option<&(Node, Node)> {
        self.with
            .as_ref()?
            .pairs()
            .iter()
            .find(|(key, _)| key.key() == input)
    }
}
