//! Traces the engine's addresses and lines back to YAML.

use serde_json::Value;
use yiac_config::{Given, Node, Span};

use super::{Root, UPSTREAM_PREFIX};

/// The YAML behind a block.
#[derive(Debug, Clone)]
pub struct Origin {
    pub entry: String,
    pub span: Span,
    pub fields: Vec<(String, Span)>,
    /// The inputs and variables that went into it, each with the field that took it.
    pub inputs: Vec<(String, Given)>,
    pub may_read_secret: bool,
}

impl Origin {
    pub(super) fn inputs_of(entry: &Node) -> Vec<(String, Given)> {
        let of_field = |(name, value): &(Node, Node)| {
            let (name, given) = (name.key().to_owned(), value.variables());
            given.into_iter().map(move |it| (name.clone(), it))
        };
        entry.pairs().iter().flat_map(of_field).collect()
    }

    /// Where a field is written, or else the entry.
    pub fn span_of(&self, field: Option<&str>) -> &Span {
        self.fields
            .iter()
            .find(|(name, _)| Some(name.as_str()) == field)
            .map_or(&self.span, |(_, span)| span)
    }
}

/// What a line of `main.tf.json` belongs to.
#[derive(Debug, PartialEq)]
pub enum LineOwner {
    Block {
        address: String,
        field: Option<String>,
    },
    Other,
}

impl Root {
    /// Finds what a line of `text()` belongs to, from the keys that enclose it. Lines count from 1.
    pub fn line_owner(&self, line: usize) -> LineOwner {
        let text = self.text();
        let mut keys: Vec<&str> = Vec::new();
        for line in text.lines().take(line) {
            let content = line.trim_start();
            let depth = (line.len() - content.len()) / 2;
            if content.starts_with(['}', ']']) {
                keys.truncate(depth);
                continue;
            }
            keys.resize(depth.saturating_sub(1), "");
            keys.push(
                content
                    .strip_prefix('"')
                    .and_then(|rest| rest.split_once("\": "))
                    .map_or("", |(key, _)| key),
            );
        }
        let (address, field) = match &keys[..] {
            ["data", "terraform_remote_state", label, ..] if label.starts_with(UPSTREAM_PREFIX) => {
                return LineOwner::Other;
            }
            ["output", name, ..] if !name.contains("__") => (format!("output.{name}"), None),
            ["output", label, ..] => (format!("module.{label}"), None),
            ["module", label, rest @ ..] => (format!("module.{label}"), rest.first()),
            ["provider", label, ..] => (format!("provider.{label}"), None),
            ["resource", kind, label, rest @ ..] => (format!("{kind}.{label}"), rest.first()),
            ["data", kind, label, rest @ ..] => (format!("data.{kind}.{label}"), rest.first()),
            _ => return LineOwner::Other,
        };
        LineOwner::Block {
            address,
            field: field.map(|field| field.to_string()),
        }
    }

    /// The address of the entry whose module holds `file`, if only one entry uses that module.
    pub fn sole_caller(&self, file: &str) -> Option<String> {
        let holds = |call: &Value| {
            call["source"]
                .as_str()
                .is_some_and(|source| file.starts_with(&format!("{}/", &source[2..])))
        };
        let mut callers = self.json["module"]
            .as_object()?
            .iter()
            .filter(|(_, call)| holds(call));
        callers
            .next()
            .filter(|_| callers.next().is_none())
            .map(|(label, _)| format!("module.{label}"))
    }

    /// The entry behind an engine address.
    pub fn origin(&self, address: &str) -> Option<&Origin> {
        blocks_around(address).find_map(|block| self.origins.get(block))
    }
}

/// The starts of an address that could be a block's own, shortest first.
pub(super) fn blocks_around(address: &str) -> impl Iterator<Item = &str> {
    let ends = address.match_indices(['.', '[']).map(|(at, _)| at).take(3);
    ends.chain([address.len()]).map(|end| &address[..end])
}
