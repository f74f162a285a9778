//! Takes a state apart into its objects, and makes its next version from others.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{State, provider_in};
use crate::Flavor;

/// All that a state holds of one instance of a managed resource, secrets included.
#[derive(Clone)]
pub struct StoredObject {
    /// The fields of its resource, less the instances.
    resource: Value,
    instance: Value,
}

impl StoredObject {
    /// For comparing only, since an instance's key may be a secret.
    pub fn address(&self) -> String {
        super::address(&self.resource, &self.instance)
    }

    /// Its resource type.
    pub fn kind(&self) -> &str {
        self.resource["type"].as_str().unwrap_or_default()
    }

    /// Whether it is an old object that a replacement left behind.
    pub fn is_deposed(&self) -> bool {
        self.instance.get("deposed").is_some()
    }

    /// One of its attributes, unless it is deposed or tainted.
    pub fn attribute(&self, name: &str) -> Option<Value> {
        yiac_plan::instance_attribute(&self.instance, name)
    }

    /// The source and alias of its provider, unless that is the built-in one.
    pub fn provider(&self) -> Option<(String, Option<String>)> {
        // OpenTofu notes it on each instance if the provider has a `for_each`.
        provider_in(&self.resource).or_else(|| provider_in(&self.instance))
    }

    /// Hands it to the root's configuration of its provider that has this alias, as `engine` names that provider.
    pub fn set_provider(&mut self, alias: Option<&str>, engine: Flavor) {
        let Some((source, _)) = self.provider() else {
            return;
        };
        let source = match source.strip_prefix(engine.other().registry()) {
            Some(rest) => format!("{}{rest}", engine.registry()),
            None => source,
        };
        let alias = alias.map(|it| format!(".{it}")).unwrap_or_default();
        self.resource["provider"] = format!("provider[\"{source}\"]{alias}").into();
        if let Some(fields) = self.instance.as_object_mut() {
            fields.remove("provider");
        }
    }

    /// Puts it inside `module`, such as `module.a`, and out of `former` if it lies in that.
    pub fn move_into(&mut self, module: &str, former: &str) {
        let own = self.resource["module"].as_str().unwrap_or_default();
        let inner = match own.strip_prefix(former) {
            Some("") => "",
            Some(rest) => rest.strip_prefix('.').unwrap_or(own),
            None => own,
        };
        self.resource["module"] = match inner {
            "" => module.into(),
            inner => format!("{module}.{inner}").into(),
        };
    }

    pub fn retain_dependencies(&mut self, is_kept: impl Fn(&str) -> bool) {
        if let Some(Value::Array(all)) = self.instance.get_mut("dependencies") {
            all.retain(|it| it.as_str().is_some_and(&is_kept));
        }
    }
}

impl State {
    pub fn objects(&self) -> impl Iterator<Item = StoredObject> {
        self.managed().flat_map(|resource| {
            let fields = resource.as_object().into_iter().flatten();
            let fields = fields.filter(|(name, _)| *name != "instances");
            let header: Map<_, _> = fields.map(|(a, b)| (a.clone(), b.clone())).collect();
            let instances = resource["instances"].as_array().into_iter().flatten();
            instances.map(move |instance| StoredObject {
                resource: header.clone().into(),
                instance: instance.clone(),
            })
        })
    }

    /// Its next version, which has these objects in place of its own. The engine refuses to store that version if
    /// anyone else has stored one since this was read.
    pub fn with_objects(&self, objects: impl IntoIterator<Item = StoredObject>) -> Self {
        let mut resources: BTreeMap<_, (Value, Vec<Value>)> = BTreeMap::new();
        for StoredObject { resource, instance } in objects {
            let address = super::address(&resource, &Value::Null);
            let (_, instances) = resources.entry(address).or_insert((resource, Vec::new()));
            instances.push(instance);
        }
        let managed = resources.into_values().map(|(mut resource, instances)| {
            resource["instances"] = instances.into();
            resource
        });
        let others = self.0["resources"].as_array().into_iter().flatten();
        let others = others.filter(|it| it["mode"] != "managed").cloned();
        let mut next = match self.exists() {
            true => self.0.clone(),
            false => json!({ "version": 4, "outputs": {} }),
        };
        next["resources"] = others.chain(managed).collect();
        next["serial"] = (self.serial().unwrap_or_default() + 1).into();
        if next["lineage"].as_str().is_none_or(str::is_empty) {
            next["lineage"] = new_lineage().into();
        }
        Self(next)
    }

    pub fn remove_outputs(&mut self, is_removed: impl Fn(&str) -> bool) {
        if let Some(Value::Object(outputs)) = self.0.get_mut("outputs") {
            outputs.retain(|name, _| !is_removed(name));
        }
    }
}

/// A lineage only has to differ from those of other states.
fn new_lineage() -> String {
    let now = format!("{} {}", jiff::Timestamp::now(), std::process::id());
    hex::encode(&Sha256::digest(now)[..16])
}
