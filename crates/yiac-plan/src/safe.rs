//! The only kind of text that views receive.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Redactor;

/// Text that has been through a `Redactor`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Safe(pub(crate) String);

impl Safe {
    /// For text that has met no plan and no secret, so that only its own form can give one away.
    pub fn new(text: impl AsRef<str>) -> Self {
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
    let is_invisible =
        |c: char| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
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
