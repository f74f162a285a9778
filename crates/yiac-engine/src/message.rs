//! The engine's errors and warnings. They have no codes, so this is where their phrases are recognised.

use serde_json::Value;

use crate::EngineText;

/// One of the engine's errors or warnings.
#[derive(Debug, Clone, Default)]
pub struct Message {
    pub summary: EngineText,
    pub detail: EngineText,
    pub address: Option<EngineText>,
    /// The name of the `check` block that it comes from.
    pub check: Option<String>,
    /// The function whose call failed.
    pub function: Option<String>,
    /// File and line.
    pub range: Option<(String, usize)>,
    /// Whether it is what a provider printed as it crashed.
    pub is_from_provider: bool,
}

impl Message {
    /// Whether its summary or its detail holds `phrase`.
    pub fn mentions(&self, phrase: &str) -> bool {
        self.summary.mentions(phrase) || self.detail.mentions(phrase)
    }

    /// Whether a backend was refused the lock under which it writes a first state. Reading takes no other lock.
    pub fn is_refused_first_write(&self) -> bool {
        (self.mentions("failed to lock azure state")
            && self.mentions("AuthorizationPermissionMismatch"))
            // Google's client words an answer that has no JSON body in the second way.
            || ["Error 403", "got HTTP response code 403"]
                .iter()
                .any(|it| self.mentions(&format!("default.tflock\" failed: googleapi: {it}")))
    }

    /// Whether it is the warning that every partial plan and apply gets.
    pub fn is_about_targeting(&self) -> bool {
        self.summary.mentions("Resource targeting is in effect")
            || self.summary.mentions("Applied changes may be incomplete")
    }

    /// Whether it says that a type in the state has no schema.
    pub(crate) fn lacks_schema(&self) -> bool {
        [
            "no schema available",
            "no schema found",
            "does not support resource type",
        ]
        .iter()
        .any(|phrase| self.mentions(phrase))
    }

    /// Whether it tells the user to push the state that the engine could not save.
    pub fn is_recovery_advice(&self) -> bool {
        self.mentions("state push errored.tfstate")
    }

    /// Whether it says that the ID to import at `address` names nothing.
    pub fn is_absent_import_of(&self, address: &str) -> bool {
        self.summary
            .0
            .starts_with("Cannot import non-existent remote object")
            && self.detail.0.contains(&Value::from(address).to_string())
    }

    pub(crate) fn read(diagnostic: &Value) -> Self {
        let detail = text(&diagnostic["detail"]);
        let line = diagnostic["range"]["start"]["line"].as_u64();
        let block = text(&diagnostic["snippet"]["context"]);
        Self {
            summary: text(&diagnostic["summary"]).into(),
            // The rule's place is in a module, while the mistake is in the value that it was given.
            detail: detail
                .split("\n\nThis was checked by the validation rule")
                .next()
                .unwrap_or(detail)
                .trim()
                .into(),
            address: diagnostic["address"].as_str().map(Into::into),
            check: block
                .strip_prefix("check ")
                .map(|name| name.trim_matches('"').to_owned()),
            function: diagnostic["snippet"]["function_call"]["called_as"]
                .as_str()
                .map(str::to_owned),
            range: line.map(|line| {
                (
                    text(&diagnostic["range"]["filename"]).to_owned(),
                    line as usize,
                )
            }),
            is_from_provider: false,
        }
    }
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
