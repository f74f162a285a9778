//! Tells which of an object's texts must not be written to a file.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_plan::{Plan, Secrets};

use crate::object::Object;
use crate::values::{children, document, fields, items, texts};

/// From this length, a text that holds one of its own object's secrets is a secret too.
const OWN_COPY_LENGTH: usize = 8;
/// The same for another object's. Providers mark settings such as `prod` too, which appear everywhere.
const OTHER_COPY_LENGTH: usize = 12;

/// The secrets among one object's attributes.
#[derive(Default)]
pub struct OwnSecrets {
    /// What its provider marks as sensitive.
    marked: BTreeSet<String>,
    /// What looks like a secret, by the rules of redaction.
    guessed: BTreeSet<String>,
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
        found.add_hidden(values, shown);
        found
    }

    fn add_marked(&mut self, value: &Value, marks: &Value) {
        if *marks == true {
            for text in texts(value).into_iter().filter(|it| !it.is_empty()) {
                self.add_marked(&document(text).unwrap_or_default(), marks);
                self.marked.insert(text.to_owned());
            }
            return;
        }
        fields(value).for_each(|(name, field)| self.add_marked(field, &marks[name]));
        (items(value).iter().enumerate()).for_each(|(at, it)| self.add_marked(it, &marks[at]));
    }

    /// Takes each text that differs in `shown` for a secret. In a JSON document, that is only the leaf.
    fn add_hidden(&mut self, value: &Value, shown: &Value) {
        if value == shown {
            return;
        }
        if let Some(text) = value.as_str() {
            match document(text).zip(shown.as_str().and_then(document)) {
                Some((inner, shown)) => self.add_hidden(&inner, &shown),
                None => _ = self.guessed.insert(text.to_owned()),
            }
        }
        fields(value).for_each(|(name, field)| self.add_hidden(field, &shown[name]));
        (items(value).iter().enumerate()).for_each(|(at, it)| self.add_hidden(it, &shown[at]));
    }

    pub fn has(&self, text: &str) -> bool {
        self.marked.contains(text) || self.guessed.contains(text)
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.marked.iter().chain(&self.guessed)
    }
}

/// The secrets of all that is imported, whose copies are secrets too.
#[derive(Default)]
pub struct KnownSecrets(BTreeSet<String>);

impl KnownSecrets {
    /// Learns what a state marks in one of its instances.
    pub fn learn_instance(&mut self, kind: &str, instance: &Value) {
        let mut own = OwnSecrets::default();
        own.add_marked(&instance["attributes"], &yiac_plan::state_marks(instance));
        self.learn(&own);
        // Older states do not mark it, and it may be short.
        if kind == "random_password" {
            let result = instance["attributes"]["result"].as_str();
            self.0
                .extend(result.filter(|it| it.len() > 3).map(str::to_owned));
        }
    }

    /// Learns the objects' own secrets. An ID or a host name is no secret just because a secret attribute stores it.
    pub fn learn_objects(&mut self, objects: &[Object]) {
        objects.iter().for_each(|it| self.learn(&it.secrets));
        for object in objects {
            for name in ["id", "arn", "name", "url", "address", "endpoint"] {
                let text = object.values[name].as_str().unwrap_or_default();
                if !object.secrets.has(text) {
                    self.0.remove(text);
                }
            }
        }
    }

    fn learn(&mut self, own: &OwnSecrets) {
        let long = own.marked.iter().filter(|it| it.len() >= OTHER_COPY_LENGTH);
        self.0.extend(long.cloned());
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }

    /// Whether a text of one of these objects is a secret, or holds one.
    pub fn is_in(&self, text: &str, objects: &[&Object]) -> bool {
        let holds_own = |object: &&Object| {
            let mut long = object
                .secrets
                .all()
                .filter(|it| it.len() >= OWN_COPY_LENGTH);
            object.secrets.has(text) || (text != object.id && long.any(|it| text.contains(it)))
        };
        let in_document = |inner: Value| {
            let mut leaves = children(&inner).flat_map(texts);
            leaves.any(|leaf| self.is_in(leaf, objects))
        };
        self.0.iter().any(|secret| text.contains(secret))
            || objects.iter().any(holds_own)
            || document(text).is_some_and(in_document)
    }
}
