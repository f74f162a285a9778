//! One redacted change, and what is computed from a list of them.

use serde::{Deserialize, Serialize};

use crate::Safe;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Delete,
    Replace,
    /// Replace, making the new one first.
    ReplaceAhead,
    /// Make a new one, and stop managing the old.
    Supersede,
    Forget,
    Update,
    Create,
    /// Only moved or imported.
    Keep,
    Invoke,
    /// Only what the state notes of it changes, such as what it depends on.
    Record,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub address: Safe,
    pub action: Action,
    /// Which object it changes, if that exists already and has an ID.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Safe>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_output: bool,
    /// Whether it undoes a change that was made outside the code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_outside: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<Safe>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub import_id: Option<Safe>,
    /// Why it is deleted or replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Safe>,
    pub attributes: Vec<Attribute>,
    /// What people call it: its entry, or else its address.
    pub label: Safe,
    /// Its entry, if the label goes on to name a resource inside that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inside: Option<Safe>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// Where its environment gives the values that a blueprint or a variable brought into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
}

/// An input or a variable, and the line that gives its value.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Input {
    pub name: Safe,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    pub path: Safe,
    pub before: Shown,
    pub after: Shown,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forces_replacement: bool,
    /// Set if the value stays as it is, and only its mark changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<Sensitivity>,
    /// Whether the `volatile` setting leaves it out of the digest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_volatile: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sensitivity {
    Gained,
    Lost,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shown {
    Absent,
    Unknown,
    Sensitive,
    Text(Safe),
    /// A number, a boolean or an empty collection, as JSON.
    Literal(Safe),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub create: usize,
    pub update: usize,
    pub replace: usize,
    pub delete: usize,
    pub import: usize,
    pub r#move: usize,
    pub forget: usize,
    pub output: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub invoke: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub record: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Attribute {
    /// Its path. An output's whole value has none, and is called `value`.
    pub fn name(&self) -> &str {
        if self.path.is_empty() {
            "value"
        } else {
            &self.path
        }
    }
}

impl Change {
    /// One that is known by its address, and neither moves nor imports.
    pub fn bare(address: Safe, action: Action, attributes: Vec<Attribute>) -> Self {
        Self {
            label: address.clone(),
            address,
            action,
            id: None,
            is_output: false,
            is_outside: false,
            inside: None,
            moved_from: None,
            import_id: None,
            reason: None,
            attributes,
            place: None,
            inputs: Vec::new(),
        }
    }

    /// Its label, less any resource inside the entry.
    pub fn entry(&self) -> &str {
        self.inside.as_ref().unwrap_or(&self.label)
    }

    /// Each name by which a waiver or another setting may mean it.
    pub fn names(&self) -> [&str; 3] {
        [&self.address, &self.label, self.entry()]
    }

    pub fn destroys(&self) -> bool {
        !self.is_output
            && matches!(
                self.action,
                Action::Delete | Action::Replace | Action::ReplaceAhead
            )
    }

    pub fn verb(&self) -> &'static str {
        match self.action {
            Action::Delete => "delete",
            Action::Replace | Action::ReplaceAhead => "replace",
            Action::Supersede => "create anew, forgetting the old",
            Action::Forget => "forget",
            Action::Update => "update",
            Action::Create => "create",
            Action::Keep if self.import_id.is_some() => "import",
            Action::Keep => "move",
            Action::Invoke => "invoke",
            Action::Record => "update the state of",
        }
    }
}

impl Counts {
    pub fn of<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Self {
        let mut counts = Self::default();
        for change in changes {
            counts.r#move += usize::from(change.moved_from.is_some());
            counts.import += usize::from(change.import_id.is_some());
            counts.forget +=
                usize::from(matches!(change.action, Action::Forget | Action::Supersede));
            match change.action {
                _ if change.is_output => counts.output += 1,
                Action::Create | Action::Supersede => counts.create += 1,
                Action::Update => counts.update += 1,
                Action::Replace | Action::ReplaceAhead => counts.replace += 1,
                Action::Delete => counts.delete += 1,
                Action::Invoke => counts.invoke += 1,
                Action::Record => counts.record += 1,
                Action::Forget | Action::Keep => {}
            }
        }
        counts
    }

    /// Such as `2 to create, 1 to delete`, or `2 created, 1 deleted` once `done`. Outputs are named only when alone.
    pub fn sentence(&self, done: bool) -> String {
        let all = [
            (self.create, "to create", "created"),
            (self.update, "to update", "updated"),
            (self.replace, "to replace", "replaced"),
            (self.delete, "to delete", "deleted"),
            (self.import, "to import", "imported"),
            (self.r#move, "to move", "moved"),
            (self.forget, "to forget", "forgotten"),
            (self.invoke, "to invoke", "invoked"),
            (
                self.record,
                "to update in state alone",
                "updated in state alone",
            ),
        ];
        let parts = all.iter().filter(|(count, ..)| *count > 0);
        let parts: Vec<_> = parts
            .map(|(count, future, past)| format!("{count} {}", if done { past } else { future }))
            .collect();
        match (parts.is_empty(), self.output) {
            (false, _) => parts.join(", "),
            (true, 0) => "no changes".to_owned(),
            (true, outputs) => {
                format!(
                    "{} {}",
                    crate::plural(outputs, "output"),
                    if done { "changed" } else { "to change" }
                )
            }
        }
    }
}
