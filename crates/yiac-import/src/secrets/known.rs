//! The secrets of all the states and objects that an import meets, whose copies are secrets too.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_plan::{Problem, is_named_like_a_secret};

use super::{each_text, redactor};
use crate::object::{Object, Source};
use crate::values::{fields, is_document, slug};

/// A shorter password would be found everywhere by chance.
const PASSWORD_LENGTH: usize = 4;
/// The same for any other secret. Providers mark settings such as `prod` too.
const LIKELY_LENGTH: usize = 12;

#[derive(Default)]
pub struct KnownSecrets {
    /// What can be nothing but a secret.
    passwords: BTreeSet<String>,
    /// What is marked as sensitive or named like a secret, but not both.
    likely: BTreeSet<String>,
    /// Objects' IDs and addresses. A part of one is no secret just because a sensitive attribute stores it.
    identifiers: BTreeSet<String>,
}

impl KnownSecrets {
    /// Learns from an object of this type. `marks` is a tree with `true` where its values are sensitive.
    pub fn learn(&mut self, kind: &str, values: &Value, marks: &Value) {
        each_text(values, marks, &mut |it| {
            if is_document(&it.text.into()) || it.text.starts_with("arn:") {
                return;
            }
            let is_named = is_named_like_a_secret(it.name, &"anything".into());
            // Older states mark only what the code made from a sensitive value.
            let is_password = (kind, it.name) == ("random_password", "result")
                || (is_named && (it.is_marked || it.name.ends_with("password")));
            if is_password && it.text.len() >= PASSWORD_LENGTH {
                self.passwords.insert(it.text.to_owned());
            } else if (is_named || it.is_marked) && it.text.len() >= LIKELY_LENGTH {
                self.likely.insert(it.text.to_owned());
            }
        });
        // The ID of a `random_string` is its result, which may well be a password.
        if !kind.starts_with("random_") {
            let own = ["id", "arn", "address"].map(|it| values[it].as_str());
            self.identifiers
                .extend(own.into_iter().flatten().map(str::to_owned));
        }
    }

    pub fn learn_outputs(&mut self, state: &Value) {
        for (name, output) in fields(&state["outputs"]) {
            let named = Value::from_iter([(name.as_str(), output["value"].clone())]);
            self.learn("", &named, &output["sensitive"]);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        let is_public = |text: &str| self.identifiers.iter().any(|it| it.contains(text));
        let likely = self.likely.iter().filter(move |it| !is_public(it));
        self.passwords.iter().chain(likely)
    }

    /// Tells each object which of its texts are copies of secrets. Gives, for each, why no entry could hide them.
    pub fn trace(&self, objects: &mut [Object]) -> Vec<Option<Problem>> {
        let (known, passwords) = (redactor(self.all()), redactor(&self.passwords));
        let trace = |object: &mut Object| {
            let is_exposed = object.secrets.add_copies(&object.values, &known);
            if let Source::State { values, .. } = &object.wanted.source {
                object.secrets.add_copies(values, &known);
            }
            let slugs = BTreeSet::from_iter(object.secrets.all().map(|it| slug(it)));
            if !matches!(object.wanted.source, Source::Named { .. }) {
                let labels = &mut object.wanted.labels;
                labels.retain(|it| !slugs.contains(it) && !known.finds_secret(&it.as_str().into()));
            }
            let why = match passwords.finds_secret(&object.id.as_str().into()) {
                true => "its ID holds a secret, and `import_id` cannot hide one",
                false if is_exposed => "one of its keys or numbers holds a secret",
                false => return None,
            };
            let help =
                "Change that secret first, or bring the object from its state with `moved_from`.";
            Some(Problem::new(why, help))
        };
        objects.iter_mut().map(trace).collect()
    }
}
