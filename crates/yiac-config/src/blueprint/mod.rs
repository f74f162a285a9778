//! A blueprint is a stack's YAML with typed inputs, which environments name under `use`.

mod editor;
mod library;
mod manifest;
mod settings;
mod usage;

use std::collections::{BTreeMap, BTreeSet};

pub use editor::blueprint_schema;
pub use library::Library;
pub use manifest::Input;
pub(crate) use settings::{ADDED_LISTS, append, check_redefinitions, take_at};
pub use usage::UseSetting;
pub(crate) use usage::{Use, Used, uses};

use crate::{Diagnostic, Node, Span, in_scope, is_for_anchors, mentions, suggest};

/// The folder that holds blueprints, in a consumer and in the platform.
pub const BLUEPRINTS_FOLDER: &str = "blueprints";

/// A blueprint as it is written, read once for all the stacks that use it.
pub struct Blueprint {
    pub folder: String,
    pub description: String,
    pub inputs: BTreeMap<String, Input>,
    /// Its `common_vars.yaml`, checked as a layer.
    pub(crate) settings: Option<Node>,
    pub(crate) documents: Vec<Node>,
    /// The mistakes that it has whatever its inputs are.
    pub errors: Vec<Diagnostic>,
}

impl Blueprint {
    /// Whether `span` lies in one of the blueprint's files.
    pub(crate) fn holds(&self, span: &Span) -> bool {
        in_scope(span.path(), &self.folder)
    }

    /// Finds the names that it reads but does not declare, even under a false `if`, and the inputs that it never reads.
    fn check_inputs(&self) -> Vec<Diagnostic> {
        let sections = self.documents.iter().flat_map(Node::pairs);
        let written = sections
            .filter(|(heading, _)| !is_for_anchors(heading.key()))
            .flat_map(|(heading, section)| [heading, section])
            .chain(&self.settings)
            .chain(self.inputs.values().filter_map(|it| it.default.as_ref()));
        let (mut errors, mut read) = (Vec::new(), BTreeSet::new());
        for node in written {
            for (name, span) in mentions(node, &mut errors) {
                read.insert(name);
                if !self.inputs.contains_key(name) {
                    let help = match suggest(name, self.inputs.keys().map(String::as_str)) {
                        near if near.ends_with('?') => near,
                        _ => format!(
                            "a blueprint reads only its inputs, so declare it in {}/blueprint.yaml",
                            self.folder
                        ),
                    };
                    errors.push(Diagnostic::new(
                        span,
                        format!("this blueprint has no input `{name}`"),
                        help,
                    ));
                }
            }
        }
        // A misspelt name is one mistake, not two.
        if !errors.is_empty() {
            return errors;
        }
        let unread = self
            .inputs
            .iter()
            .filter(|(name, _)| !read.contains(name.as_str()));
        let describe = |(name, input): (&String, &Input)| {
            let message =
                format!("the input `{name}` is unused, so its value would change nothing");
            Diagnostic::new(
                &input.span,
                message,
                format!("read it with `!var {name}`, or remove it"),
            )
        };
        unread.map(describe).collect()
    }
}
