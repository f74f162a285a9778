//! A state file, and the questions that may be asked of it.

mod objects;

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_plan::{RemoteState, Secrets};

use crate::blocking::blocking;
use crate::{At, EngineText, Error, ObjectKey};

pub use objects::StoredObject;

/// A state file, secrets and all. The default stands for a backend that has none yet.
#[derive(Default)]
pub struct State(Value);

/// One instance of a managed resource.
pub struct Instance<'a> {
    pub address: EngineText,
    /// Its resource type.
    pub kind: &'a str,
    fields: &'a Value,
}

/// One of a state's outputs.
pub struct StateOutput<'a> {
    pub value: &'a Value,
    pub is_sensitive: bool,
}

impl<'a> Instance<'a> {
    pub fn attributes(&self) -> &'a Value {
        &self.fields["attributes"]
    }

    /// A tree with `true` where its attributes are sensitive.
    pub fn marks(&self) -> Value {
        yiac_plan::state_marks(self.fields)
    }

    /// Its address with no instance keys, which therefore holds no secret.
    pub fn resource(&self) -> String {
        crate::resource_of(&self.address.0)
    }

    pub fn key(&self) -> ObjectKey {
        ObjectKey::from_json(self.kind, self.attributes())
    }

    /// The resources that must outlive it, however far away. They have no instance keys.
    pub fn dependencies(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let all = self.fields["dependencies"].as_array().into_iter().flatten();
        all.filter_map(Value::as_str)
    }

    pub fn creates_before_destroy(&self) -> bool {
        self.fields["create_before_destroy"] == true
    }

    /// Whether it is an old object that a replacement left behind.
    pub fn is_deposed(&self) -> bool {
        self.fields.get("deposed").is_some()
    }
}

fn address(resource: &Value, instance: &Value) -> String {
    let parts = ["module", "type", "name"].map(|part| resource[part].as_str());
    let key = instance.get("index_key").map(|key| format!("[{key}]"));
    Vec::from_iter(parts.into_iter().flatten()).join(".") + &key.unwrap_or_default()
}

/// The source and alias of a resource's provider, unless that is the built-in one.
fn provider_in(resource: &Value) -> Option<(String, Option<String>)> {
    let (module, rest) = resource["provider"].as_str()?.split_once("provider[\"")?;
    let (source, alias) = rest
        .split_once("\"]")
        .filter(|_| !rest.starts_with("terraform.io/builtin/"))?;
    let alias = alias.strip_prefix('.').filter(|_| module.is_empty());
    Some((source.to_owned(), alias.map(str::to_owned)))
}

impl State {
    /// Blank text is what the engine prints when there is no state.
    pub async fn parse(json: Vec<u8>) -> Result<Self, Error> {
        if json.trim_ascii().is_empty() {
            return Ok(Self::default());
        }
        let parsed = blocking(move || Self::from_json(&json)).await;
        parsed
            .map_err(std::io::Error::other)
            .at("the state".as_ref())
    }

    pub(crate) fn from_json(json: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(json).map(Self)
    }

    pub(crate) fn to_json(&self) -> String {
        self.0.to_string()
    }

    /// Whether the backend has a state at all, even an empty one.
    pub fn exists(&self) -> bool {
        !self.0.is_null()
    }

    /// Whether an apply ever wrote it. A state that a destroy emptied was written.
    pub fn was_written(&self) -> bool {
        self.serial().is_some_and(|serial| serial > 0)
    }

    fn serial(&self) -> Option<u64> {
        self.0["serial"].as_u64()
    }

    /// Whether it is a copy of `old`, or has gone on from one.
    pub fn continues(&self, old: &Self) -> bool {
        self.0["lineage"] == old.0["lineage"] && self.serial() >= old.serial()
    }

    pub fn add_secrets_to(&self, secrets: &mut Secrets) {
        secrets.learn_state(&self.0);
    }

    /// The type of each data source that the last apply read.
    pub fn data_source_types(&self) -> impl Iterator<Item = &str> {
        let resources = self.0["resources"].as_array().into_iter().flatten();
        let sources = resources.filter(|it| it["mode"] == "data" && !it["instances"][0].is_null());
        sources.filter_map(|it| it["type"].as_str())
    }

    /// The other states that its `terraform_remote_state` data sources read.
    pub fn remote_states(&self) -> Vec<RemoteState> {
        RemoteState::in_state(&self.0)
    }

    /// Its outputs by name, with its own secrets and these hidden.
    pub fn redacted_outputs(&self, secrets: Secrets) -> Value {
        yiac_plan::outputs(&self.0, secrets)
    }

    pub fn output_names(&self) -> impl Iterator<Item = &String> {
        self.0["outputs"]
            .as_object()
            .into_iter()
            .flat_map(|all| all.keys())
    }

    pub fn output(&self, name: &str) -> Option<StateOutput<'_>> {
        let output = &self.0["outputs"][name];
        Some(StateOutput {
            value: output.get("value")?,
            is_sensitive: output["sensitive"] == true,
        })
    }

    /// `path` is an output's name, or a JSON pointer that starts with one, such as `tags/value/team`.
    pub fn has_output_at(&self, path: &str) -> bool {
        self.0["outputs"].pointer(&format!("/{path}")).is_some()
    }

    /// One attribute of the resource or data source at `address`.
    pub fn attribute(&self, address: &str, name: &str) -> Option<Value> {
        yiac_plan::state_attribute(&self.0, address, name)
    }

    /// Each instance of a managed resource.
    pub fn instances(&self) -> impl Iterator<Item = Instance<'_>> {
        self.managed().flat_map(|resource| {
            let instances = resource["instances"].as_array().into_iter().flatten();
            instances.map(move |fields| Instance {
                address: EngineText(address(resource, fields)),
                kind: resource["type"].as_str().unwrap_or_default(),
                fields,
            })
        })
    }

    /// The address of each of its `instances`. For comparing only, since a key may be a secret.
    pub fn addresses(&self) -> impl Iterator<Item = String> {
        self.instances().map(|it| it.address.0)
    }

    fn managed(&self) -> impl Iterator<Item = &Value> {
        self.0["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|resource| resource["mode"] == "managed")
    }

    /// The type of each resource and data source.
    pub(crate) fn types(&self) -> impl Iterator<Item = &str> {
        let all = self.0["resources"].as_array().into_iter().flatten();
        all.filter_map(|resource| resource["type"].as_str())
    }

    pub fn has_resources(&self) -> bool {
        self.managed().next().is_some()
    }

    /// The source and alias of each provider that its resources need.
    pub fn providers(&self) -> Vec<(String, Option<String>)> {
        self.0["resources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(provider_in)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
