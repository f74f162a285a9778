//! The values of other stacks that a plan was built on, and whether those are about to change.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yiac_types::StackId;

use crate::diff::{Detail, Differ};
use crate::redact::SECRET_EXPORT;
use crate::redact::classify::{NULL, Val};
use crate::{Action, Attribute, Change, Redactor, Shown};

/// An output of another stack, or one field of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Read {
    pub stack: StackId,
    pub output: String,
    pub field: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub borrowed: Option<Borrowed>,
}

/// A value that was taken from an entry's state, because its stack does not export it yet.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Borrowed {
    /// The entry's address.
    address: String,
    /// Of the value as the other stack's plan would show it, so a secret counts by its path alone.
    hash: String,
}

impl Borrowed {
    /// `redactor` is the other stack's.
    pub fn new(read: &Read, address: String, value: &Value, redactor: &Redactor) -> Self {
        let output = read
            .field
            .as_ref()
            .map_or(value.clone(), |field| json!({ field: value }));
        let is_marked = read.output.starts_with(SECRET_EXPORT).into();
        let mut differ = Differ {
            redactor,
            forcing: &[],
            detail: Detail::Usual,
            found: Vec::new(),
        };
        differ.compare(
            &Val::Scalar(&NULL),
            &redactor.output(&read.output, &output, &is_marked),
            &mut Vec::new(),
        );
        Self {
            address,
            hash: hash(differ.found.iter()),
        }
    }

    fn is_entry_changed_by(&self, changes: &[Change]) -> bool {
        let is_in_entry = |change: &Change| {
            change
                .address
                .strip_prefix(&self.address)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        changes.iter().any(|change| {
            !matches!(change.action, Action::Keep | Action::Record) && is_in_entry(change)
        })
    }
}

fn hash<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> String {
    let values: Vec<_> = attributes.map(|it| (&it.path, &it.after)).collect();
    hex::encode(Sha256::digest(json!(values).to_string()))
}

impl Read {
    /// Whether it stands for all of the other stack's outputs, as Terragrunt's `dependency.NAME.outputs` does.
    pub fn takes_all(&self) -> bool {
        self.output.is_empty()
    }

    /// Whether a plan that was built on it must be made again after the other stack's `changes`. A borrowed value has
    /// no output that could confirm it after the apply, so any change to its entry puts it in doubt.
    pub fn is_in_doubt_after(&self, changes: &[Change]) -> bool {
        let borrowed = self.borrowed.as_ref();
        self.is_changed_by(changes) || borrowed.is_some_and(|it| it.is_entry_changed_by(changes))
    }

    /// Whether the other stack's `changes` may give it another value.
    pub(crate) fn is_changed_by(&self, changes: &[Change]) -> bool {
        let address = format!("output.{}", self.output);
        let is_read = |it: &&Attribute| {
            self.field.as_deref().is_none_or(|field| {
                it.path.is_empty() || it.path.split(['.', '[']).next() == Some(field)
            })
        };
        let outputs = changes
            .iter()
            .filter(|change| change.is_output && (self.takes_all() || *change.address == address));
        let changed: Vec<_> = outputs
            .flat_map(|change| &change.attributes)
            .filter(is_read)
            .collect();
        let Some(borrowed) = &self.borrowed else {
            return changed.iter().any(|it| it.sensitivity.is_none());
        };

        let has_hidden_part = changed.iter().any(|it| match &it.after {
            Shown::Text(text) => text.contains(crate::redact::HIDDEN),
            other => *other == Shown::Sensitive,
        });
        hash(changed.into_iter()) != borrowed.hash
            || (has_hidden_part && borrowed.is_entry_changed_by(changes))
    }
}
