//! Gathers what the environment, the code, states and plans say about which values are secret.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::classify;
use super::classify::{Context, Marks, Val, data};
use super::document::{Role, rewrite, text_of};
use super::embedded::embedded;
use super::finder::DISTINCT_LENGTH;
use super::guess::{names_a_secret, names_an_identifier};

/// The shortest value of a variable that is taken for a credential.
const CREDENTIAL_LENGTH: usize = 16;

/// How `yiac` labels the data sources through which a stack reads another's state.
pub const UPSTREAM_LABEL: &str = "yiac_";

/// The evidence from which `redactor` works out what to hide.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Given as secrets, such as `!secret` values and tokens.
    pub(super) given: BTreeSet<String>,
    /// The values of variables that are declared sensitive.
    pub(super) variables: BTreeSet<String>,
    /// What the engine marks, with a list or a map as JSON. Each is a secret, or was made from one.
    pub(super) marked: BTreeSet<String>,
    /// Unmarked text that repeats a marked value of the same resource, or an item of one.
    pub(super) copies: BTreeSet<String>,
    pub(super) guessed: BTreeSet<String>,
    pub(super) replacements: Vec<Replacement>,
    /// Resources' IDs and addresses. Storing one in a secret attribute does not make it a secret.
    pub(super) identifiers: HashSet<String>,
    pub(super) unmarked: HashSet<String>,
    /// The HCL and templates of the stack. Empty where there is only a plan.
    pub(super) code: Vec<String>,
    pub(super) literals: BTreeSet<String>,
    /// The exported outputs that neither a module nor a provider's schema declares sensitive.
    pub(super) ordinary_exports: BTreeSet<String>,
}

/// An attribute's text before and after a change.
#[derive(Clone)]
pub(super) struct Replacement {
    pub old: String,
    pub new: String,
    pub is_new_marked: bool,
}

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        self.given.insert(secret.to_owned());
    }

    /// Learns each quoted value in a map or list, in JSON or HCL, which the engine will take apart.
    pub fn add_parts(&mut self, secret: &str) {
        static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"("(?:[^"\\]|\\.)*")\s*([:=])?"#).expect("a valid pattern")
        });
        if !secret.trim_start().starts_with(['{', '[']) {
            return;
        }
        for value in QUOTED
            .captures_iter(secret)
            .filter(|it| it.get(2).is_none())
        {
            self.add(&serde_json::from_str::<String>(&value[1]).unwrap_or_default());
        }
    }

    /// Learns an environment variable's value, if it is a credential.
    pub fn add_variable(&mut self, name: &str, value: &str) {
        if names_a_secret(name) && value.len() >= CREDENTIAL_LENGTH && !value.starts_with('/') {
            self.add(value);
        }
    }

    /// Takes each field of a map for a value that the engine marks.
    pub fn add_marked(&mut self, fields: &Value) {
        self.marked.extend(
            fields
                .as_object()
                .into_iter()
                .flatten()
                .map(|(_, value)| text_of(value)),
        );
    }

    /// Learns what a file of the stack's HCL, or one of its templates, states in the clear.
    pub fn add_code(&mut self, code: String) {
        self.code.push(code);
    }

    pub(crate) fn code(&self) -> &[String] {
        &self.code
    }

    /// Names the stack's exported outputs that are as secret as their values, and no more.
    pub fn add_ordinary_exports(&mut self, names: impl IntoIterator<Item = String>) {
        self.ordinary_exports.extend(names);
    }

    /// Learns the secrets of a state file.
    pub fn learn_state(&mut self, state: &Value) {
        for resource in state["resources"].as_array().into_iter().flatten() {
            for instance in resource["instances"].as_array().into_iter().flatten() {
                let (attributes, marks) = (
                    super::state::attributes(instance),
                    super::state::marks(instance),
                );
                let classified = data(&attributes, Marks::of(&marks), Context::Ordinary);
                self.learn_resource(&resource["type"], &resource["name"], &classified);
            }
        }
        for (name, output) in state["outputs"].as_object().into_iter().flatten() {
            self.learn(&classify::output(
                name,
                &output["value"],
                &output["sensitive"],
            ));
        }
    }

    /// Learns the secrets of a plan that failed part way.
    pub fn learn_plan(&mut self, json: &str) {
        let mut plan = serde_json::from_str(json).unwrap_or_default();
        classify::mark_variables(&mut plan);
        self.learn_classified_plan(&classify::plan(&plan));
    }

    pub(crate) fn learn_classified_plan(&mut self, plan: &Val) {
        let Val::Map(sections) = plan else { return };
        for (&name, section) in sections {
            match name {
                "configuration" => section.each_leaf(&mut |leaf| match leaf {
                    Val::Marked(value) => drop(self.variables.insert(text_of(value))),
                    Val::Scalar(value) => drop(self.literals.insert(text_of(value))),
                    other => self.learn(other),
                }),
                "variables" => section.each_leaf(&mut |leaf| match leaf {
                    Val::Marked(value) => drop(self.variables.insert(text_of(value))),
                    other => self.learn(other),
                }),
                _ => self.learn_section(section),
            }
        }
    }

    fn learn_section(&mut self, section: &Val) {
        let change = section.get("change").unwrap_or(section);
        if let Some((before, after)) = change.get("before").zip(change.get("after")) {
            self.learn_replaced(before, after);
        }
        match (section, section.get("type")) {
            (_, Some(Val::Fixed(kind))) if section.get("value").is_none() => {
                let name = section.get("name").map(Val::raw).unwrap_or_default();
                let sides = [
                    section.get("values"),
                    change.get("before"),
                    change.get("after"),
                    section.get("config_values"),
                ];
                sides
                    .into_iter()
                    .flatten()
                    .for_each(|attributes| self.learn_resource(kind, &name, attributes));
            }
            (Val::List(items), _) => items.iter().for_each(|item| self.learn_section(item)),
            (Val::Map(fields), _) => fields.values().for_each(|field| self.learn_section(field)),
            (leaf, _) => self.learn(leaf),
        }
    }

    fn learn_resource(&mut self, kind: &Value, name: &Value, attributes: &Val) {
        // What our own data sources read is judged with the state that it comes from.
        let follows_exports = !name
            .as_str()
            .is_some_and(|name| name.starts_with(UPSTREAM_LABEL));
        let mut own_secrets = HashSet::new();
        attributes.each_leaf(&mut |leaf| {
            if let Val::Marked(value) = leaf {
                classify::unmarked(value)
                    .each_leaf(&mut |part| _ = own_secrets.insert(text_of(&part.raw())));
            }
        });
        // An unmarked attribute that equals one of the resource's marked ones is a computed copy.
        let is_copy =
            |value: &Value| !own_secrets.is_empty() && own_secrets.contains(&text_of(value));
        attributes.each_leaf(&mut |leaf| match leaf {
            Val::Export(value) if follows_exports => self.learn(&Val::Marked(value)),
            Val::Scalar(value) if is_copy(value) => drop(self.copies.insert(text_of(value))),
            other => self.learn(other),
        });

        // The ID of a `random_string` is its result, which may well be a password.
        let is_generated = kind
            .as_str()
            .is_some_and(|kind| kind.starts_with("random_"));
        let (Val::Map(fields), false) = (attributes, is_generated) else {
            return;
        };
        for (name, field) in fields {
            if let Val::Scalar(value @ Value::String(text)) = field
                && names_an_identifier(name)
                && !is_copy(value)
            {
                self.identifiers.insert(text.clone());
            }
        }
    }

    fn learn(&mut self, value: &Val) {
        value.each_leaf(&mut |leaf| match leaf {
            Val::Marked(value) => drop(self.marked.insert(text_of(value))),
            Val::Guessed(value) => drop(self.guessed.insert(text_of(value))),
            Val::Scalar(Value::String(text)) if !self.unmarked.contains(text) => {
                self.guessed.extend(guesses(text));
                self.unmarked.insert(text.clone());
            }
            Val::Scalar(Value::Number(number)) => drop(self.unmarked.insert(number.to_string())),
            _ => {}
        });
    }

    fn learn_replaced(&mut self, before: &Val, after: &Val) {
        let is_new_marked = matches!(after, Val::Marked(_));
        let is_marked = is_new_marked || matches!(before, Val::Marked(_));
        match (before, after) {
            _ if before == after => {}
            (Val::Scalar(Value::Null), _) | (_, Val::Unknown | Val::Scalar(Value::Null)) => {}
            (Val::List(old), Val::List(new)) => old
                .iter()
                .zip(new)
                .for_each(|(old, new)| self.learn_replaced(old, new)),
            (Val::Map(old), Val::Map(new)) => {
                let pairs = old
                    .iter()
                    .filter_map(|(key, old)| Some((old, new.get(key)?)));
                pairs.for_each(|(old, new)| self.learn_replaced(old, new));
            }
            _ if is_marked || matches!(after, Val::Scalar(Value::String(_)) | Val::Guessed(_)) => {
                self.replacements.push(Replacement {
                    old: text_of(&before.raw()),
                    new: text_of(&after.raw()),
                    is_new_marked,
                });
            }
            _ => {}
        }
    }
}

/// The parts of a text that look like secrets, by their form or by the name before them.
pub(super) fn guesses(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    if text.len() >= DISTINCT_LENGTH {
        rewrite(text, &mut |text, position| {
            match position.role {
                Role::Guessed => found.push(text.to_owned()),
                _ => found.extend(embedded(text).into_iter().map(|at| text[at].to_owned())),
            }
            None
        });
    }
    found
}
