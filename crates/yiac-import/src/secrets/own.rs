//! The secrets among one object's attributes.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_plan::{Plan, Redactor, Secrets};

use super::each_text;
use crate::values::{children, document, fields, items, texts};

/// From this length, a text that holds one of its own object's secrets is a secret too.
const COPY_LENGTH: usize = 8;

#[derive(Default)]
pub struct OwnSecrets {
    /// The texts that are marked as sensitive, look like secrets, or hold a copy of one.
    texts: BTreeSet<String>,
    /// The leaves of marked documents, which a module may take as inputs of their own.
    parts: BTreeSet<String>,
}

impl OwnSecrets {
    /// `resource` is an item of a plan's `resource_changes`.
    pub fn of(resource: &Value) -> Self {
        let (values, mut found) = (&resource["change"]["before"], Self::default());
        found.add_marked(values, &resource["change"]["before_sensitive"]);
        let unmarked = json!({ "resource_changes": [{
            "address": "object", "provider_name": resource["provider_name"],
            "change": { "actions": ["no-op"], "before": values, "after_sensitive": {} },
        }]});
        let plan = Plan::read(&unmarked.to_string(), &mut Secrets::default()).unwrap_or_default();
        let shown = &plan.redacted()["resource_changes"][0]["change"]["before"];
        found.add_guessed(values, shown);
        found
    }

    pub fn add_marked(&mut self, values: &Value, marks: &Value) {
        each_text(values, marks, &mut |it| match it.is_in_document {
            _ if !it.is_marked => {}
            true => _ = self.parts.insert(it.text.to_owned()),
            false => _ = self.texts.insert(it.text.to_owned()),
        });
    }

    /// Takes each text that differs in `shown` for a secret. In a JSON document, that is only the leaf, if it is a text.
    /// Says whether something else differs.
    fn add_guessed(&mut self, value: &Value, shown: &Value) -> bool {
        if value == shown {
            return false;
        }
        if let Some(text) = value.as_str() {
            let documents = document(text).zip(shown.as_str().and_then(document));
            if documents.is_none_or(|(inner, shown)| self.add_guessed(&inner, &shown)) {
                self.texts.insert(text.to_owned());
            }
            return false;
        }
        let mut is_other = value.is_number();
        for (name, field) in fields(value) {
            is_other |= self.add_guessed(field, &shown[name]);
        }
        for (at, item) in items(value).iter().enumerate() {
            is_other |= self.add_guessed(item, &shown[at]);
        }
        is_other
    }

    /// Takes each text that holds a copy of a secret for one. Says whether a copy stands where no `!secret` can, which
    /// is in a key or a number outside any document.
    pub(super) fn add_copies(&mut self, value: &Value, known: &Redactor) -> bool {
        if let Some(text) = value.as_str() {
            let is_copy = match document(text) {
                Some(inner) => {
                    self.add_copies(&inner, known)
                        || (known.finds_secret(value) && !self.is_in(text))
                }
                None => {
                    let mut own = self.texts.iter().filter(|it| it.len() >= COPY_LENGTH);
                    known.finds_secret(value) || own.any(|it| text.contains(it))
                }
            };
            self.texts.extend(is_copy.then(|| text.to_owned()));
            return false;
        }
        // A secret that is a common word, such as `password`, would be found in the provider's own keys.
        let is_word = |key: &str| key.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        let mut keys = fields(value)
            .map(|it| it.0.as_str())
            .filter(|it| !is_word(it));
        let mut is_exposed = keys.any(|it| known.finds_secret(&it.into()))
            || (value.is_number() && known.finds_secret(value));
        for child in children(value) {
            is_exposed |= self.add_copies(child, known);
        }
        is_exposed
    }

    pub fn has(&self, text: &str) -> bool {
        self.texts.contains(text)
    }

    pub fn has_part(&self, text: &str) -> bool {
        self.has(text) || self.parts.contains(text)
    }

    /// Whether a text is a secret, or a document with one among its leaves.
    pub fn is_in(&self, text: &str) -> bool {
        let holds = |inner: Value| {
            let mut leaves = texts(&inner).into_iter();
            leaves.any(|leaf| self.is_in(leaf))
        };
        self.has(text) || document(text).is_some_and(holds)
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.texts.iter()
    }
}
