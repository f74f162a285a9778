//! Text that the engine, a provider or a hook wrote.

use std::fmt;

use yiac_plan::{Redactor, Safe};

/// It may quote a secret, so it is neither `Display` nor `AsRef<str>`: only a `Redactor` makes it showable.
#[derive(Clone, Default, PartialEq)]
pub struct EngineText(pub(crate) String);

impl EngineText {
    pub fn redact(&self, redactor: &Redactor) -> Safe {
        redactor.text(&self.0)
    }

    /// For a resource's address, in which only an instance's key can be secret.
    pub fn redact_address(&self, redactor: &Redactor) -> Safe {
        redactor.address(&self.0)
    }

    /// Whether it holds `phrase`, whatever the case and wherever the engine wrapped its lines.
    pub fn mentions(&self, phrase: &str) -> bool {
        self.0
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
            .contains(&phrase.to_lowercase())
    }
}

impl From<&str> for EngineText {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Debug for EngineText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EngineText({} bytes)", self.0.len())
    }
}
