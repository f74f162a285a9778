//! Finds the leaves of a string that is a document: JSON, base64, or lines such as YAML's and a script's.

use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::*;
use regex::Regex;
use serde_json::Value;

use super::classify::{Val, unmarked};
use super::guess::is_pair_name;

/// Documents inside documents are opened this deep, and are plain text below that.
const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Key,
    /// The first half of a pair such as `{name: LOG_LEVEL, value: debug}`.
    PairName,
    Value,
    Number,
    /// A value whose key suggests a secret.
    Guessed,
}

/// Where a leaf stands in its document.
#[derive(Clone)]
pub struct Position {
    /// The nearest key, with the name of its pair. It tells which old leaf a new one replaces.
    pub label: String,
    pub role: Role,
}

pub struct Leaf {
    pub text: String,
    pub position: Position,
}

/// Is given each text that is not JSON, and answers with its replacement, if it has one.
pub type Edit<'a> = &'a mut dyn FnMut(&str, &Position) -> Option<String>;

/// The JSON object or array that `text` spells, if it does.
pub fn structure(text: &str) -> Option<Value> {
    text.trim_start()
        .starts_with(['{', '['])
        .then(|| serde_json::from_str(text).ok())
        .flatten()
}

/// The text that `text` is the base64 of, if it is, as a machine's start-up script may be.
pub fn decoded(text: &str) -> Option<String> {
    const SHORTEST: usize = 16;
    if text.len() < SHORTEST {
        return None;
    }
    let inner = String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?;
    inner
        .chars()
        .all(|c| c.is_whitespace() || !c.is_control())
        .then_some(inner)
}

/// A string as it is, and any other value as JSON.
pub fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The document after `edit`, or `None` if that changed nothing.
pub fn rewrite(text: &str, edit: Edit) -> Option<String> {
    Walker { edit, depth: 0 }.text(
        text,
        &Position {
            label: String::new(),
            role: Role::Value,
        },
    )
}

/// Every leaf of a document. A text of one plain line is its own only leaf.
pub fn leaves(text: &str) -> Vec<Leaf> {
    let mut found = Vec::new();
    rewrite(text, &mut |text, position| {
        found.extend(
            in_lines(text, position)
                .into_iter()
                .map(|(at, position)| Leaf {
                    text: text[at].into(),
                    position,
                }),
        );
        None
    });
    found
}

struct Walker<'a> {
    edit: Edit<'a>,
    depth: usize,
}

impl Walker<'_> {
    fn text(&mut self, text: &str, position: &Position) -> Option<String> {
        if self.depth == MAX_DEPTH {
            return (self.edit)(text, position);
        }
        let mut inner = Walker {
            edit: &mut *self.edit,
            depth: self.depth + 1,
        };
        if let Some(json) = structure(text) {
            let edited = inner.value(&unmarked(&json), position);
            // Parsing drops the first value of a repeated key, which then nobody has looked at.
            let has_lost_strings =
                || text.matches('"').count() > json.to_string().matches('"').count();
            return (edited != json || has_lost_strings()).then(|| edited.to_string());
        }
        let opened = decoded(text).and_then(|plain| inner.text(&plain, position));
        let opened = opened.map(|plain| {
            if super::is_hidden(&plain) {
                plain
            } else {
                format!("(base64 of) {plain}")
            }
        });
        opened.or_else(|| (self.edit)(text, position))
    }

    fn value(&mut self, value: &Val, position: &Position) -> Value {
        let mut leaf = |value: &Value, role| {
            (self.edit)(
                &text_of(value),
                &Position {
                    role,
                    label: position.label.clone(),
                },
            )
            .map(Value::from)
        };
        let edited = match value {
            Val::Guessed(value) | Val::Export(value) => leaf(value, Role::Guessed),
            Val::Scalar(number @ Value::Number(_)) => leaf(number, Role::Number),
            Val::Scalar(Value::String(text)) => self.text(text, position).map(Value::from),
            Val::List(items) => Some(
                items
                    .iter()
                    .map(|item| self.value(item, position))
                    .collect(),
            ),
            Val::Map(fields) => {
                let pair_name = fields
                    .iter()
                    .find(|(key, field)| is_pair_name(key) && matches!(field, Val::Scalar(_)));
                let pair_name = pair_name
                    .map(|(_, name)| text_of(&name.raw()))
                    .unwrap_or_default();
                let field = |(key, field): (&&str, &Val)| {
                    let shown_key = (self.edit)(
                        key,
                        &Position {
                            label: String::new(),
                            role: Role::Key,
                        },
                    );
                    (
                        shown_key.unwrap_or_else(|| key.to_string()),
                        self.value(field, &position_under(key, &pair_name)),
                    )
                };
                Some(fields.iter().map(field).collect())
            }
            _ => None,
        };
        edited.unwrap_or_else(|| value.raw())
    }
}

fn position_under(key: &str, pair_name: &str) -> Position {
    if is_pair_name(key) {
        Position {
            label: key.to_owned(),
            role: Role::PairName,
        }
    } else {
        Position {
            label: format!("{pair_name} {key}"),
            role: Role::Value,
        }
    }
}

/// The keys and values of lines such as `key: value` and `KEY=value`, and each other line as a whole.
pub fn in_lines(text: &str, outer: &Position) -> Vec<(Range<usize>, Position)> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let key =
            r#"(?:export +)?["']?([A-Za-z_][A-Za-z0-9_./-]*)["']?(?::[ \t]+|:\r?$|[ \t]*=[ \t]*)"#;
        Regex::new(&format!(r"(?m)^[ \t]*(- +)*(?:{key})?([^\r\n]*)"))
            .expect("the pattern is valid")
    });
    if outer.role != Role::Value {
        return vec![(0..text.len(), outer.clone())];
    }
    let is_one_line = !text.trim_end().contains('\n');
    let (mut found, mut pair_name) = (Vec::new(), "");
    for line in LINE.captures_iter(text) {
        let value = unquoted(text, line.get(3).map_or(0..0, |value| value.range()));
        if line.get(1).is_some() {
            pair_name = "";
        }
        let position = match line.get(2) {
            // This is base64 with its padding.
            Some(key)
                if text[key.end()..value.end]
                    .trim_end()
                    .bytes()
                    .all(|byte| byte == b'=') =>
            {
                found.push((key.start()..value.end, outer.clone()));
                continue;
            }
            Some(key) => {
                // A text of one line may be a secret that only happens to look like `key=value`.
                let own = if is_one_line {
                    outer.clone()
                } else {
                    Position {
                        label: String::new(),
                        role: Role::Key,
                    }
                };
                found.push((key.range(), own));
                let Position { label, role } = position_under(key.as_str(), pair_name);
                if role == Role::PairName {
                    pair_name = &text[value.clone()];
                }
                Position {
                    label: format!("{}{label}", outer.label),
                    role,
                }
            }
            None => outer.clone(),
        };
        found.extend((!value.is_empty()).then_some((value, position)));
    }
    found
}

/// The part of `at` inside its spaces and its quotes.
fn unquoted(text: &str, at: Range<usize>) -> Range<usize> {
    let value = text[at.clone()].trim_end();
    let is_quoted =
        |quote: char| value.len() > 1 && value.starts_with(quote) && value.ends_with(quote);
    let quotes = usize::from(is_quoted('"') || is_quoted('\''));
    at.start + quotes..at.start + value.len() - quotes
}
