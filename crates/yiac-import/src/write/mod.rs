//! Turns the chosen entries into YAML, with names, `!ref` and `!secret` in place of IDs and secrets.

pub mod file;
mod links;
pub mod nodes;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use yiac_config::{Node, Tag};
use yiac_host::Host;
use yiac_stack::{Class, Key};

use crate::choose::{Chosen, Form};
use crate::fit::code::Code;
use crate::fit::evaluate::Scope;
use crate::fit::id_format::import_id;
use crate::object::Object;
use crate::plain::UNREAD;
use crate::read::managed::Managed;
use crate::values::{document, fields, free_name, slug};
use crate::{Codes, Import};
use file::Sections;
use links::{Links, Referent};
use nodes::{Json, map, may_open, plain, tagged, text};

/// A `!secret` that an entry uses.
pub struct Secret {
    pub name: String,
    /// Its entry and its argument.
    pub place: String,
    pub(crate) value: String,
}

pub struct Written {
    pub sections: Sections,
    /// Each entry as a reference spells it, in the order of the chosen.
    pub entries: Vec<String>,
    pub secrets: Vec<Secret>,
}

pub struct Writer<'a> {
    pub import: &'a Import<'a>,
    pub objects: &'a [Object],
    pub codes: &'a Codes<'a>,
    /// The tags that the stack gives every entry.
    pub common_tags: &'a BTreeMap<String, String>,
}

impl Writer<'_> {
    pub fn write(&self, chosen: &[Chosen], managed: &[Managed]) -> Written {
        let keys = self.keys(chosen);
        let mut links = Links::default();
        links.referents.extend(
            chosen
                .iter()
                .zip(&keys)
                .map(|(it, key)| self.referent(it, key)),
        );
        links.referents.extend(self.existing(managed));
        let mut written = Written {
            sections: Sections::new(),
            entries: Vec::new(),
            secrets: Vec::new(),
        };
        for (from, (chosen, key)) in chosen.iter().zip(keys).enumerate() {
            let mut fields = self.fields(chosen, &key, (from, &mut links), &mut written.secrets);
            fields.extend(
                self.import
                    .account
                    .map(|it| ("account".to_owned(), text(it))),
            );
            fields.push(("import_id".to_owned(), self.import_id(chosen)));
            let heading = match key.class {
                Class::Module => key.kind.clone(),
                _ => format!("resource.{}", key.kind),
            };
            written.entries.push(key.to_string());
            written
                .sections
                .entry(heading)
                .or_default()
                .push((key.name, map(fields)));
        }
        written
    }

    /// Gives each entry the first of its labels that is free.
    fn keys(&self, chosen: &[Chosen]) -> Vec<Key> {
        let mut taken = self.import.declared_entries();
        let key = |it: &Chosen| {
            let object = &self.objects[it.main];
            let (class, kind) = match &it.form {
                Form::Plain(_) => (Class::Resource, object.kind()),
                Form::Module { code, .. } => (Class::Module, code.name),
            };
            let key = |name: &str| Key {
                class,
                kind: kind.to_owned(),
                name: name.to_owned(),
            };
            let is_taken = |name: &str| taken.contains(&key(name).to_string());
            let free = object.wanted.labels.iter().find(|it| !is_taken(it));
            let numbered = || free_name(object.wanted.label(), '-', is_taken);
            let name = free.cloned().unwrap_or_else(numbered);
            taken.insert(key(&name).to_string());
            key(&name)
        };
        chosen.iter().map(key).collect()
    }

    fn referent(&self, chosen: &Chosen, key: &Key) -> Referent {
        let main = &self.objects[chosen.main];
        let (module, values) = match &chosen.form {
            Form::Plain(_) => (None, main.values.as_object().cloned().unwrap_or_default()),
            Form::Module { code, fit, .. } => {
                let others = fit
                    .objects()
                    .skip(1)
                    .map(|at| (self.objects[at].kind(), &self.objects[at].values));
                let (inputs, others) = (code.complete(&fit.inputs), Vec::from_iter(others));
                let outputs = Scope::new(code, &inputs, &main.values, &others).outputs();
                (Some((key.kind.clone(), key.name.clone())), outputs)
            }
        };
        Referent {
            stack: None,
            entry: key.to_string(),
            module,
            kind: main.kind().to_owned(),
            values,
        }
    }

    /// The entries that the environment has already.
    fn existing(&self, managed: &[Managed]) -> Vec<Referent> {
        let referent = |it: &Managed| {
            let (stack, entry, kind) = (it.stack.clone(), it.entry.clone(), it.kind.clone());
            if it.entry.starts_with("resource.") {
                let values = it.values.as_object()?.clone();
                return Some(Referent {
                    stack,
                    entry,
                    module: None,
                    kind,
                    values,
                });
            }
            let (module, label) = it.entry.split_once('.')?;
            let code = self
                .codes
                .get(module)
                .filter(|code| code.main == it.inner)?;
            let others = managed
                .iter()
                .filter(|other| other.name() == it.name() && other.inner != it.inner);
            let others = Vec::from_iter(others.map(|it| (it.kind.as_str(), &it.values)));
            let inputs = serde_json::json!({ "name": label });
            let mut values = Scope::new(code, &inputs, &it.values, &others).outputs();
            // The entry may have another name than its label.
            values
                .retain(|_, value| value != label || fields(&it.values).any(|own| own.1 == label));
            Some(Referent {
                stack,
                entry,
                module: Some((module.to_owned(), label.to_owned())),
                kind,
                values,
            })
        };
        managed
            .iter()
            .filter(|it| it.is_readable)
            .filter_map(referent)
            .collect()
    }

    fn fields(
        &self,
        chosen: &Chosen,
        key: &Key,
        (from, links): (usize, &mut Links),
        secrets: &mut Vec<Secret>,
    ) -> Vec<(String, Node)> {
        let mut named = BTreeSet::new();
        let objects = Vec::from_iter(chosen.objects().into_iter().map(|at| &self.objects[at]));
        let mut values = chosen.form.values(objects[0]);
        if let Form::Module { code, .. } = &chosen.form {
            values = links.inputs_with_names(from, &values, code, &mut named);
        }
        self.drop_implied(&mut values, key);
        let json = chosen.form.json();
        let mut replace = |keys: &[&str], written: &str| {
            let (first, last) = (*keys.first()?, *keys.last()?);
            let is_leaf =
                json == Json::Verbatim || !document(written).is_some_and(|it| may_open(&it, keys));
            let is_secret = match &chosen.form {
                _ if written.is_empty() || named.contains(last) || first == "lifecycle" => {
                    return None;
                }
                Form::Module { code, .. }
                    if code.loaded.module.sensitive_inputs.contains(first) =>
                {
                    true
                }
                Form::Plain(draft) if written == UNREAD => draft.is_sensitive(first),
                Form::Module { .. } if objects.iter().any(|it| it.secrets.has_part(written)) => {
                    true
                }
                _ if is_leaf => objects.iter().any(|it| it.secrets.is_in(written)),
                _ => objects.iter().any(|it| it.secrets.has(written)),
            };
            if is_secret {
                return Some(secret(self.import.host, key, keys, written, secrets));
            }
            let is_prose = ["tags", "labels", "description"].contains(&first) || keys == ["name"];
            (!is_prose)
                .then(|| links.reference(from, last, written))
                .flatten()
        };
        nodes::fields(&values, json, &mut replace)
    }

    /// Leaves out what `yiac` passes by itself: a module's `name`, and the common tags.
    fn drop_implied(&self, values: &mut Value, key: &Key) {
        let Some(fields) = values.as_object_mut() else {
            return;
        };
        fields.retain(|name, value| match (name.as_str(), value) {
            ("name", value) => key.class != Class::Module || *value != key.name,
            ("tags" | "labels", Value::Object(tags)) => {
                tags.retain(|name, value| self.common_tags.get(name).is_none_or(|it| value != it));
                !tags.is_empty()
            }
            _ => true,
        });
    }

    /// The main object's ID, and those of the others that the module cannot work out.
    fn import_id(&self, chosen: &Chosen) -> Node {
        let main = &self.objects[chosen.main];
        let Form::Module { code, fit, .. } = &chosen.form else {
            return text(&main.id);
        };
        let explicit = fit.instances[1..].iter().filter_map(|instance| {
            let object = &self.objects[instance.object?];
            let derived = format_of(code, &instance.resource)
                .and_then(|it| import_id(it, &main.values, &instance.arguments));
            (derived.as_ref() != Some(&object.id)).then(|| (instance.address(), text(&object.id)))
        });
        let explicit = Vec::from_iter(explicit);
        match explicit.is_empty() {
            true => text(&main.id),
            false => map([(code.main.to_owned(), text(&main.id))]
                .into_iter()
                .chain(explicit)),
        }
    }
}

fn format_of<'c>(code: &'c Code, resource: &str) -> Option<&'c str> {
    let format = code.loaded.manifest.imports.get(resource)?;
    format.contains("${").then_some(format)
}

/// The `!secret` for a value. Equal values share one, and none takes a name that means something else here.
fn secret(host: &Host, key: &Key, keys: &[&str], value: &str, secrets: &mut Vec<Secret>) -> Node {
    let known = secrets
        .iter()
        .find(|it| it.value == value && value != UNREAD);
    let name = known.map(|it| it.name.clone()).unwrap_or_else(|| {
        let words = slug(&format!("{}_{}", key.name, keys.last().unwrap_or(&"")));
        let wanted = words.replace('-', "_").to_uppercase();
        // Variables start with a letter, and GitHub and `yiac` keep some starts for themselves.
        let is_kept = ["GITHUB_", "YIAC_", "ACTIONS_"]
            .iter()
            .any(|it| wanted.starts_with(it));
        let is_usable = wanted.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_kept;
        let wanted = if is_usable {
            wanted
        } else {
            format!("SECRET_{wanted}")
        };
        let is_taken = |name: &str| {
            secrets.iter().any(|it| it.name == name) || host.var(name).is_some_and(|it| it != value)
        };
        let name = free_name(&wanted, '_', is_taken);
        let place = format!("`{}` of `{key}`", keys.join("."));
        secrets.push(Secret {
            name: name.clone(),
            place,
            value: value.to_owned(),
        });
        name
    });
    tagged(Tag::Secret, plain(&name))
}
