//! The JSON and YAML files beside a consumer's policies, which those read as `data`.
//!
//! Test fixtures sit there too, and disagree with each other. Such files are left out, where `opa` would refuse them all.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Number, Value};
use yiac_config::{Kind, Node, Tree, load_yaml};

pub(super) struct DataFile {
    /// What messages call it.
    name: String,
    /// Its content, under the names of its folders. For a file that does not parse, `null` stands for any content.
    document: Value,
    syntax_error: Option<String>,
}

/// A file that is left out of `data`.
pub(super) struct Skipped<'a> {
    file: &'a DataFile,
    why: String,
}

impl DataFile {
    /// Reads the file at `path`, which is `relative` inside its policy folder. `None` if it is no data file.
    pub fn read(tree: &dyn Tree, path: &str, relative: &str, name: String) -> Option<Self> {
        let content = match path.rsplit_once('.')?.1.to_lowercase().as_str() {
            "json" => read_json(tree, path),
            "yaml" | "yml" => read_yaml(tree, path),
            _ => return None,
        };
        let syntax_error = content.as_ref().err().cloned();
        let folders = relative.rsplit('/').skip(1);
        Some(Self {
            name,
            document: nest(folders, content.unwrap_or_default()),
            syntax_error,
        })
    }
}

impl Skipped<'_> {
    /// Whether the file would have given `data` something at, above or below `path`.
    pub fn holds(&self, path: &[String]) -> bool {
        let mut value = &self.file.document;
        if !value.is_object() && self.file.syntax_error.is_none() {
            return false;
        }
        for key in path {
            match value.as_object().map(|fields| fields.get(key)) {
                Some(Some(inner)) => value = inner,
                Some(None) => return false,
                None => break,
            }
        }
        true
    }

    pub fn name(&self) -> &str {
        &self.file.name
    }

    pub fn describe(&self) -> String {
        format!("`{}` {}", self.file.name, self.why)
    }
}

/// Merges the files that agree with each other, and that leave the `taken` paths alone.
pub(super) fn merge<'a>(files: &'a [DataFile], taken: &[Vec<String>]) -> (Value, Vec<Skipped<'a>>) {
    let mut reserved = Value::Object(Map::new());
    taken.iter().for_each(|path| {
        overlay(
            &mut reserved,
            &nest(path.iter().rev().map(String::as_str), Value::Null),
        )
    });
    let is_usable = |file: &DataFile| file.syntax_error.is_none() && file.document.is_object();
    let usable = files
        .iter()
        .filter(|file| is_usable(file))
        .map(|file| (Some(file.name.as_str()), &file.document));
    let mut conflicts = BTreeMap::new();
    find_conflicts(
        usable.chain([(None, &reserved)]).collect(),
        "data",
        &mut conflicts,
    );

    let (mut data, mut skipped) = (Value::Object(Map::new()), Vec::new());
    for file in files {
        let why = match (&file.syntax_error, conflicts.remove(file.name.as_str())) {
            (Some(error), _) => format!("does not parse: {error}"),
            (None, Some(conflict)) => conflict,
            (None, None) if !is_usable(file) => "is not a map, so it has no key in `data`".into(),
            (None, None) => {
                overlay(&mut data, &file.document);
                continue;
            }
        };
        skipped.push(Skipped { file, why });
    }
    (data, skipped)
}

/// Notes why each file conflicts, given what each holds at `path`. A source with no name is the reserved paths.
fn find_conflicts<'a>(
    sources: Vec<(Option<&'a str>, &Value)>,
    path: &str,
    found: &mut BTreeMap<&'a str, String>,
) {
    if sources.iter().all(|(_, value)| *value == sources[0].1) {
        return;
    }
    if sources.iter().all(|(_, value)| value.is_object()) {
        let keys: BTreeSet<_> = sources
            .iter()
            .filter_map(|(_, value)| value.as_object())
            .flat_map(Map::keys)
            .collect();
        for key in keys {
            let inner = sources
                .iter()
                .filter_map(|(name, value)| Some((*name, value.get(key)?)));
            find_conflicts(inner.collect(), &format!("{path}.{key}"), found);
        }
        return;
    }
    for (name, value) in &sources {
        let rival = sources
            .iter()
            .find(|(_, other)| other != value)
            .and_then(|(name, _)| *name);
        let rival = rival.map_or("a rule or `yiac`".into(), |name| format!("`{name}`"));
        found.extend(name.map(|name| (name, format!("conflicts with {rival} at `{path}`"))));
    }
}

/// Puts `value` under keys that go from the innermost to the outermost.
fn nest<'a>(keys: impl Iterator<Item = &'a str>, value: Value) -> Value {
    keys.fold(value, |inner, key| {
        Map::from_iter([(key.to_owned(), inner)]).into()
    })
}

fn overlay(below: &mut Value, above: &Value) {
    match (below, above) {
        (Value::Object(below), Value::Object(above)) => {
            above
                .iter()
                .for_each(|(key, value)| overlay(below.entry(key).or_insert(Value::Null), value));
        }
        (below, above) => *below = above.clone(),
    }
}

fn read_json(tree: &dyn Tree, path: &str) -> Result<Value, String> {
    serde_json::from_str(&tree.text(path).map_err(|error| error.to_string())?)
        .map_err(|error| error.to_string())
}

fn read_yaml(tree: &dyn Tree, path: &str) -> Result<Value, String> {
    let mut errors = Vec::new();
    let documents = load_yaml(tree, path, &mut errors).unwrap_or_default();
    match (errors.first(), &documents[..]) {
        (Some(error), _) => Err(format!("line {}: {}", error.span.line(), error.message)),
        (None, []) => Ok(Map::new().into()),
        (None, [first, ..]) => Ok(json_of(first)),
    }
}

fn json_of(node: &Node) -> Value {
    match &node.kind {
        Kind::Scalar { text, plain: true } => plain_scalar(text),
        Kind::Scalar { text, .. } => text.as_str().into(),
        Kind::List(items) => items.iter().map(json_of).collect(),
        Kind::Map(pairs) => pairs
            .iter()
            .map(|(key, value)| (key.key(), json_of(value)))
            .collect(),
        Kind::Null | Kind::Tagged(..) => Value::Null,
    }
}

/// OPA reads YAML 1.1, where `yes` is true.
fn plain_scalar(text: &str) -> Value {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => {
            true.into()
        }
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => {
            false.into()
        }
        _ => number(text).map_or_else(|| text.into(), Value::Number),
    }
}

/// A number of YAML 1.1, such as `10_000`, `.5`, `0x1F` or the octal `017`.
fn number(text: &str) -> Option<Number> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    let text = text.replace('_', "").to_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix)?, radix)))
        .unwrap_or((unsigned, 10));
    match u64::from_str_radix(digits, radix) {
        Ok(whole) if !digits.starts_with('+') => {
            let sign = if text.starts_with('-') { -1 } else { 1 };
            Number::from_i128(sign * i128::from(whole))
        }
        // A float prints without a point when it is whole, as OPA prints it. JSON has no `inf`.
        _ => text.parse::<f64>().ok()?.to_string().parse().ok(),
    }
}
