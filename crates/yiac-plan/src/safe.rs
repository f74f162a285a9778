//! The only kind of text that views receive.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Redactor;

/// Text that may be shown: one of our own literals, or text that a `Redactor` has been through.
///
/// What an engine or a provider wrote is an `EngineText`, which neither constructor here accepts. Only the stack's
/// `Redactor`, which knows its secrets, can turn that into a `Safe`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Safe(pub(crate) String);

impl Safe {
    /// Our own words, which need no redaction.
    pub fn literal(text: &'static str) -> Self {
        Self(text.to_owned())
    }

    /// A sentence that quotes the repository, git or GitHub. Those know none of a stack's secrets, so this hides only
    /// what looks like one.
    pub fn from_input(text: impl AsRef<str>) -> Self {
        Redactor::default().text(text.as_ref())
    }
}

impl std::ops::Deref for Safe {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Safe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Makes text harmless to a terminal and to the Actions log: no escape sequence, reordering or workflow command.
pub fn printable(text: &str) -> String {
    let is_invisible = |c: char| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            shown.push('\\');
        }
        for c in line.chars() {
            match (c.is_control() && !matches!(c, '\n' | '\t')) || is_invisible(c) {
                true => shown.extend(c.escape_default()),
                false => shown.push(c),
            }
        }
    }
    shown.replace("##[", "##\\[")
}
