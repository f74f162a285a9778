//! Reads state files, for the objects that they hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use yiac_config::{Node, Tree, load_yaml};
use yiac_error::Error;
use yiac_plan::Problem;

use super::Unread;
use crate::fit::id_format::import_id;
use crate::object::{Source, Wanted};
use crate::secrets::KnownSecrets;
use crate::values::{items, last_word, slug, text_of};

const IDS_FILE: &str = "config/import_ids.yaml";
const MAX_FOLDER_DEPTH: usize = 16;
const PULL: &str =
    "Save a state with `tofu state pull > NAME.tfstate`, or `terragrunt state pull` in each unit.";

/// What the platform knows of import IDs.
pub struct IdFormats {
    by_type: BTreeMap<String, String>,
    /// The providers whose objects exist nowhere but in a state.
    only_in_state: BTreeSet<String>,
}

#[derive(Default)]
pub struct Found {
    pub wanted: Vec<Wanted>,
    pub unimportable: Vec<Unread>,
    pub secrets: KnownSecrets,
}

impl IdFormats {
    pub fn load(platform: &dyn Tree) -> Result<Self, Error> {
        let mut errors = Vec::new();
        let documents = load_yaml(platform, IDS_FILE, &mut errors).unwrap_or_default();
        Error::unless_empty(errors)?;
        let section = |name| documents.first().and_then(|it| it.get(name));
        let formats = section("formats").into_iter().flat_map(Node::pairs);
        let providers = section("only_in_state").into_iter().flat_map(Node::items);
        Ok(Self {
            by_type: formats
                .map(|it| (it.0.key().into(), it.1.key().into()))
                .collect(),
            only_in_state: providers.map(|it| it.key().into()).collect(),
        })
    }

    /// Most types are imported by their `id`. An object of another region than the stack's needs that region too.
    fn ids(&self, kind: &str, values: &Value) -> Vec<String> {
        let format = self.by_type.get(kind);
        let known = format.and_then(|it| import_id(it, &Value::Null, values));
        let attribute = |name: &str| text_of(&values[name]).filter(|it| !it.is_empty());
        let Some(id) = known.or_else(|| attribute("id")) else {
            return Vec::from_iter(attribute("arn").or_else(|| attribute("name")));
        };
        let in_arn = values["arn"].as_str().and_then(|it| it.split(':').nth(3));
        let region = values["region"].as_str().or(in_arn);
        let region = region.filter(|it| kind.starts_with("aws_") && !it.is_empty());
        let elsewhere = region.map(|region| format!("{id}@{region}"));
        std::iter::once(id).chain(elsewhere).collect()
    }
}

/// `paths` are state files, and folders that hold some at any depth.
pub fn read(paths: &[PathBuf], formats: &IdFormats) -> Result<Found, Error> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        match path.is_dir() {
            true => find_states(path, 0, &mut files)?,
            false => files.push(path.clone()),
        }
        if files.len() == before {
            let message = format!("{} holds no *.tfstate file", path.display());
            return Err(Error::usage(message, PULL));
        }
    }
    let mut found = Found::default();
    for file in &files {
        let state = parse(file)?;
        found.secrets.learn_outputs(&state);
        let named = (files.len() > 1).then_some(file.as_path());
        for resource in items(&state["resources"]) {
            for instance in items(&resource["instances"]) {
                found.add(named, resource, instance, formats);
            }
        }
    }
    Ok(found)
}

fn find_states(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<(), Error> {
    let entries = fs::read_dir(folder).map_err(|error| Error::file(folder, error))?;
    for path in BTreeSet::from_iter(entries.flatten().map(|entry| entry.path())) {
        // The first holds only the backend's settings, and the second the states of other workspaces.
        let is_skipped = path.ends_with(".terraform") || path.ends_with("terraform.tfstate.d");
        if path.is_dir() && depth < MAX_FOLDER_DEPTH && !is_skipped {
            find_states(&path, depth + 1, files)?;
        } else if path.is_file() && path.extension().is_some_and(|it| it == "tfstate") {
            files.push(path);
        }
    }
    Ok(())
}

fn parse(file: &Path) -> Result<Value, Error> {
    let refuse = |why: &str, help: &str| Error::usage(format!("{} {why}", file.display()), help);
    let text = fs::read_to_string(file).map_err(|error| match error.kind() {
        std::io::ErrorKind::InvalidData => refuse("is not UTF-8 text", "Save it as UTF-8."),
        _ => refuse(&format!("cannot be read: {error}"), PULL),
    })?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        let help = "Pull that state again, or delete the file if its code was never applied.";
        return Err(refuse("is empty", help));
    }
    let state: Value = serde_json::from_str(text)
        .map_err(|error| refuse(&format!("is not JSON at line {}", error.line()), PULL))?;
    match state["version"].as_u64() {
        _ if state.get("encrypted_data").is_some() => Err(refuse("is encrypted", PULL)),
        Some(4) => Ok(state),
        Some(version) if state["backend"].is_null() => Err(refuse(
            &format!("is a state of format {version}, and only format 4 is read"),
            "Apply it once with Terraform 0.12 or later.",
        )),
        _ => Err(refuse("is not a state", PULL)),
    }
}

impl Found {
    /// `file` is given where there are several.
    fn add(
        &mut self,
        file: Option<&Path>,
        resource: &Value,
        instance: &Value,
        formats: &IdFormats,
    ) {
        let (kind, values) = (
            resource["type"].as_str().unwrap_or_default(),
            &instance["attributes"],
        );
        let marks = yiac_plan::state_marks(instance);
        self.secrets.learn(kind, values, &marks);
        if resource["mode"] != "managed" {
            return;
        }
        let parts = ["module", "type", "name"].map(|part| resource[part].as_str());
        let mut address = Vec::from_iter(parts.into_iter().flatten()).join(".");
        address.extend(instance.get("index_key").map(|key| format!("[{key}]")));
        address.extend(file.map(|file| format!(" of {}", file.display())));
        let refusal = if instance.get("deposed").is_some() {
            Some("a failed replacement left it behind")
        } else if formats.only_in_state.contains(yiac_hcl::implied(kind)) {
            Some("it exists only in its state, so it can be moved but not imported")
        } else if !values.is_object() {
            Some("its state is from before Terraform 0.12")
        } else {
            None
        };
        let wanted = Wanted {
            kind: kind.to_owned(),
            ids: formats.ids(kind, values),
            labels: labels(resource, instance),
            module: None,
            source: Source::State {
                address,
                values: values.clone(),
                marks,
            },
        };
        match refusal {
            Some(why) => self.unimportable.push((wanted, Problem::new(why, ""))),
            None => self.wanted.push(wanted),
        }
    }
}

/// Providers add 26 digits to a `name_prefix`.
fn without_unique_suffix(name: &str) -> &str {
    let parts = name.split_at_checked(name.len().saturating_sub(26));
    let is_unique = |it: &str| it.len() == 26 && it.chars().all(|c| c.is_ascii_hexdigit());
    parts.filter(|it| is_unique(it.1)).map_or(name, |it| it.0)
}

/// What an instance's entry may be called: what its author called it, then what the cloud does.
fn labels(resource: &Value, instance: &Value) -> Vec<String> {
    const LONGEST: usize = 48;
    let (key, values) = (&instance["index_key"], &instance["attributes"]);
    let name = resource["name"].as_str().filter(|it| *it != "this");
    let module = resource["module"].as_str().unwrap_or_default();
    let call = module.rsplit("module.").next().unwrap_or_default();
    let call_key = call.split('"').nth(1);
    // `yiac` calls a module `TYPE__LABEL`.
    let call = call.rsplit("__").next().unwrap_or_default();
    let kind = resource["type"].as_str().unwrap_or_default();
    let own_name = format!("{}_name", last_word(kind));
    let in_cloud =
        ["name", &own_name, "bucket", "identifier", "family"].map(|it| values[it].as_str());
    let own = [
        key.as_str().or(call_key),
        name.filter(|_| module.is_empty() && key.is_null()),
        in_cloud
            .into_iter()
            .flatten()
            .next()
            .map(without_unique_suffix),
        values["tags"]["Name"].as_str(),
    ];
    let index = text_of(key).filter(|it| it != "0" || name.is_some());
    let whole = [Some(call), name, index.as_deref()].map(Option::unwrap_or_default);
    let short = own
        .into_iter()
        .flatten()
        .map(slug)
        .filter(|it| it.len() <= LONGEST);
    let all = short.chain([slug(&whole.join("-"))]);
    all.filter(|it| !it.is_empty()).collect()
}
