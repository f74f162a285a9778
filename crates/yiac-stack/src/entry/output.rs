//! The values that a stack declares under `outputs`.

use std::collections::BTreeMap;

use yiac_config::{Data, Diagnostic, Given, Kind, Node, Shape, Span, conform};

use super::lower::{Lower, Uses};
use crate::address::is_identifier;

/// An output as it is written.
pub struct WrittenOutput {
    /// Where its name is.
    pub span: Span,
    pub value: Node,
}

/// An output, lowered.
pub struct Output {
    pub span: Span,
    pub value: Data,
    pub uses: Uses,
    /// The inputs and variables that it is made from.
    pub inputs: Vec<Given>,
}

/// Adds one file's `outputs` to those of its stack.
pub(super) fn gather(
    section: Node,
    all: &mut BTreeMap<String, WrittenOutput>,
    errors: &mut Vec<Diagnostic>,
) {
    let pairs = match section.kind {
        Kind::Null => Vec::new(),
        Kind::Map(pairs) => pairs,
        _ => {
            let message = format!(
                "`outputs` is a map of names to values, but this is {}",
                section.describe()
            );
            let help = "write `NAME: !ref TYPE.NAME.ATTRIBUTE` for each";
            return errors.push(Diagnostic::new(&section.span, message, help));
        }
    };
    for (key, value) in pairs {
        let (name, span) = (key.key().to_owned(), key.span);
        // Two underscores mark the outputs that are named after entries.
        if !is_identifier(&name) || name.starts_with('_') || name.contains("__") {
            let help = "start with a letter, and go on with letters, digits, `-` and single `_`";
            let message = format!("`{name}` cannot be the name of an output");
            errors.push(Diagnostic::new(&span, message, help));
        } else if let Some(first) = all.get(&name) {
            let help = format!("it is also at {}; rename or remove one", first.span);
            let message = format!("duplicate output `{name}`");
            errors.push(Diagnostic::new(&span, message, help));
        } else {
            all.insert(name, WrittenOutput { span, value });
        }
    }
}

impl Lower<'_> {
    pub fn declared_output(&mut self, name: &str, written: &WrittenOutput) -> Output {
        self.find_interpolations(&written.value);
        Output {
            span: written.span.clone(),
            value: conform(&written.value, &Shape::Json, name, self),
            uses: std::mem::take(&mut self.uses),
            inputs: written.value.variables(),
        }
    }
}
