//! The root module that a YAML stack is rendered as.

mod code;
mod crossing;
mod fingerprint;
mod login;
mod long_values;
mod outputs;
mod render;
mod trace;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use yiac_config::{Account, Pin, Span};
use yiac_hcl::File;

use crate::address::reference::is_within;
use crate::provider::lock::Locked;
use crate::provider::schema::Schemas;
use crate::provider::short_source;

pub use code::Code;
pub use crossing::{Crossing, Holder, Secrecy};
pub use login::Login;
use long_values::LongValues;
pub use trace::{LineOwner, Origin};

/// Everything that the engine is given for one YAML stack.
#[derive(Clone, Default)]
pub struct Root {
    /// The content of `main.tf.json`.
    json: Value,
    long_values: LongValues,
    files: BTreeMap<String, Arc<File>>,
    providers: Vec<(Pin, Option<Locked>)>,
    /// By each secret's name.
    secrets: BTreeMap<String, SecretUse>,
    crossings: Vec<Crossing>,
    /// The account behind each provider and backend, by the JSON pointer of its arguments.
    logins: BTreeMap<String, Account>,
    /// Each provider's short source, and its alias.
    configured: BTreeSet<(String, Option<String>)>,
    /// By the address of a block.
    origins: BTreeMap<String, Origin>,
}

/// How a stack takes one secret.
#[derive(Clone)]
pub struct SecretUse {
    /// The environment variable in which the engine gets it.
    pub variable: String,
    /// Where it is first named.
    pub span: Span,
}

/// What a root depends on besides the repository.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    /// Local state lives below it.
    pub local_base: &'a Path,
    /// The providers and aliases that state still needs, though no entry may.
    pub in_state: &'a [(String, Option<String>)],
    pub schemas: &'a Schemas,
}

const UPSTREAM_PREFIX: &str = "yiac_";

impl Root {
    /// A root that belongs to no stack, and has one provider, which `account` signs in.
    pub fn with_one_provider(
        mut json: Value,
        name: &str,
        pin: &Pin,
        account: Option<&Account>,
    ) -> Self {
        json["terraform"]["required_providers"][name] = json!(pin);
        let login = account.map(|account| (format!("/provider/{name}"), account.clone()));
        Self {
            json,
            providers: vec![(pin.clone(), None)],
            logins: login.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Its modules' files and those that its entries bring along, by path beside it.
    pub fn files(&self) -> &BTreeMap<String, Arc<File>> {
        &self.files
    }

    /// Each provider, with what a committed lock file says of it.
    pub fn providers(&self) -> &[(Pin, Option<Locked>)] {
        &self.providers
    }

    /// The label and arguments of each module call.
    pub fn module_calls(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.json["module"].as_object().into_iter().flatten()
    }

    /// The sections that hold its entries: resources, data sources and module calls.
    pub fn entry_sections(&self) -> [&Value; 3] {
        ["resource", "data", "module"].map(|section| &self.json[section])
    }

    /// The sections that configure its providers and choose their versions.
    pub fn provider_sections(&self) -> [&Value; 2] {
        [
            &self.json["provider"],
            &self.json["terraform"]["required_providers"],
        ]
    }

    /// The arguments of the configuration of `provider` that makes the resource at `address`.
    pub fn provider_arguments(&self, provider: &str, address: &str) -> &Value {
        let route = match address.split(['.', '[']).collect::<Vec<_>>()[..] {
            ["module", label, ..] => &self.json["module"][label]["providers"][provider],
            [kind, label, ..] => &self.json["resource"][kind][label]["provider"],
            _ => &Value::Null,
        };
        let alias = route
            .as_str()
            .and_then(|route| route.strip_prefix(provider)?.strip_prefix('.'));
        let all = &self.json["provider"][provider];
        all.as_array()
            .and_then(|all| all.iter().find(|it| it["alias"].as_str() == alias))
            .unwrap_or(all)
    }

    /// Gives it an empty state in the work folder, for a plan that is never applied.
    pub fn use_scratch_backend(&mut self) {
        self.json["terraform"]["backend"] = json!({ "local": {} });
    }

    /// Gives it the state in this file, for a plan that is never applied.
    pub fn use_state_file(&mut self, path: &Path) {
        self.json["terraform"]["backend"] = json!({ "local": { "path": path.to_string_lossy() } });
    }

    /// The content of `main.tf.json`.
    pub fn text(&self) -> String {
        self.long_values.text(&self.json)
    }

    /// The first provider, or alias of one, among `in_state` that this root lacks.
    pub fn lacks<'a>(
        &self,
        in_state: &'a [(String, Option<String>)],
    ) -> Option<&'a (String, Option<String>)> {
        in_state.iter().find(|(source, alias)| {
            !self
                .configured
                .contains(&(short_source(source).to_owned(), alias.clone()))
        })
    }

    /// Whether `forget` names this address, or its entry.
    pub fn forgets(&self, address: &str) -> bool {
        let mut named = self.json["removed"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|it| it["from"].as_str());
        named.any(|from| is_within(address, from))
    }
}
