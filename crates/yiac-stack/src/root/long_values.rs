//! Puts long constants in files beside the root, where the engine reads them at once.
//!
//! Each string of `main.tf.json` is a template, which the engine parses anew for each use, in a time that grows with the
//! square of its lines. Only the file that the engine gets is changed: all else sees the values where they were written.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::Value;
use sha2::{Digest, Sha256};
use yiac_config::Data;
use yiac_hcl::File;

/// From this many bytes, a constant goes to a file. The engine parses a shorter one in a few milliseconds.
const LONG_BYTES: usize = 16 << 10;
const FOLDER: &str = "yiac-values";
/// The sections in which the engine calls functions.
const SECTIONS: [&str; 6] = ["data", "locals", "module", "output", "provider", "resource"];

type Files = BTreeMap<String, Arc<File>>;

/// For each long template of a root, a short one that has the same value.
#[derive(Clone, Default)]
pub(super) struct LongValues(Arc<HashMap<String, String>>);

impl LongValues {
    /// Adds the files that the short templates read to `files`.
    pub fn find(root: &Value, files: &mut Files) -> Self {
        let mut found = HashMap::new();
        let mut pending = Vec::from(SECTIONS.map(|section| &root[section]));
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending.extend(fields.values()),
                Value::String(long) if long.len() >= LONG_BYTES && !found.contains_key(long) => {
                    found.extend(shorten(long, files).map(|short| (long.clone(), short)));
                }
                _ => {}
            }
        }
        Self(Arc::new(found))
    }

    /// The content of `main.tf.json`, whose lines are where they would be with the long templates.
    pub fn text(&self, root: &Value) -> String {
        if self.0.is_empty() {
            return format!("{root:#}\n");
        }
        let mut root = root.clone();
        for section in SECTIONS {
            root.get_mut(section)
                .into_iter()
                .for_each(|it| self.replace(it));
        }
        format!("{root:#}\n")
    }

    fn replace(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| self.replace(it)),
            Value::Object(fields) => fields.values_mut().for_each(|it| self.replace(it)),
            Value::String(template) => {
                if let Some(short) = self.0.get(template) {
                    template.clone_from(short);
                }
            }
            _ => {}
        }
    }
}

/// `None` if the template mixes text and expressions.
fn shorten(template: &str, files: &mut Files) -> Option<String> {
    let Some(code) = template.strip_prefix("${") else {
        let text = template.replace("$${", "${").replace("%%{", "%{");
        let is_plain = Data::Text(text.clone()).to_expression() == template;
        return is_plain.then(|| format!("${{{}}}", read_file(text, files)));
    };
    let (mut short, mut rest) = (String::from("${"), code);
    while let Some(start) = rest.find(['"', '[', '{']) {
        let (before, from) = rest.split_at(start);
        short += before;
        let Some((value, after)) = constant(from) else {
            // A string that is not constant has expressions inside, whose quotes would mislead this search.
            short += from.get(..1).filter(|opening| *opening != "\"")?;
            rest = &from[1..];
            continue;
        };
        let written = &from[..from.len() - after.len()];
        let is_index = written.starts_with('[') && !short.ends_with(['(', '[', '{', ' ']);
        short += &match value {
            _ if written.len() < LONG_BYTES || is_index => written.to_owned(),
            Value::String(text) => read_file(text, files),
            // `jsondecode` gives tuples and objects, as the brackets do.
            other => format!("jsondecode({})", read_file(other.to_string(), files)),
        };
        rest = after;
    }
    Some(short + rest)
}

/// Stores `text`, and gives the call that reads it.
fn read_file(text: String, files: &mut Files) -> String {
    let path = format!("{FOLDER}/{:x}", Sha256::digest(&text));
    let call = format!("file(\"{path}\")");
    files.insert(path, Arc::new(File::new(text.into_bytes(), false)));
    call
}

/// The constant at the start of `code`, spelt as `Data::to_hcl` does, and the code after it.
fn constant(code: &str) -> Option<(Value, &str)> {
    let (mut items, mut fields) = (Vec::new(), serde_json::Map::new());
    if let Some(mut rest) = code.strip_prefix('[') {
        while !rest.starts_with(']') {
            let (item, after) = constant(rest)?;
            items.push(item);
            rest = after.strip_prefix(", ").unwrap_or(after);
        }
        return Some((items.into(), &rest[1..]));
    }
    if let Some(mut rest) = code.strip_prefix('{') {
        while !rest.starts_with('}') {
            let (key, after) = constant(rest)?;
            let (value, after) = constant(after.strip_prefix(" = ")?)?;
            fields.insert(key.as_str()?.to_owned(), value);
            rest = after.strip_prefix(", ").unwrap_or(after);
        }
        return Some((fields.into(), &rest[1..]));
    }
    // A single value is spelt as in JSON. A space here would be inside an expression, such as `1 -2`.
    let mut values = serde_json::Deserializer::from_str(code).into_iter();
    let value = values.next()?.ok().filter(|_| !code.starts_with(' '))?;
    let (written, rest) = code.split_at(values.byte_offset());
    (!written.contains("${") && !written.contains("%{")).then_some((value, rest))
}
