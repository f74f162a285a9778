//! A checked value. Text and code stay apart until they are written, so that text never becomes code.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Number, Value};

#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Data>),
    Map(BTreeMap<String, Data>),
    /// An HCL expression that `yiac` wrote.
    Code(String),
}

impl From<&Value> for Data {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(value) => Self::Number(value.clone()),
            Value::String(text) => Self::Text(text.clone()),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(pairs) => Self::Map(
                pairs
                    .iter()
                    .map(|(key, value)| (key.clone(), value.into()))
                    .collect(),
            ),
        }
    }
}

impl Data {
    /// Plain JSON, for values that no engine evaluates.
    pub fn to_json(&self) -> Value {
        self.json(&str::to_owned)
    }

    /// An expression in the engine's JSON syntax, where every string is a template.
    pub fn to_expression(&self) -> Value {
        self.json(&|text| match text.contains("${") || text.contains("%{") {
            // After a carriage return, the engine's template scanner stops undoing escapes.
            true if text.contains('\r') => format!("${{{}}}", quote(text)),
            true => text.replace("${", "$${").replace("%{", "%%{"),
            false => text.to_owned(),
        })
    }

    fn json(&self, escape: &dyn Fn(&str) -> String) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(value) => value.clone().into(),
            Self::Text(text) => escape(text).into(),
            Self::List(items) => items.iter().map(|item| item.json(escape)).collect(),
            Self::Map(pairs) => pairs
                .iter()
                .map(|(key, value)| (escape(key), value.json(escape)))
                .collect(),
            Self::Code(code) => format!("${{{code}}}").into(),
        }
    }

    /// An expression in the engine's native syntax.
    pub fn to_hcl(&self) -> String {
        match self {
            Self::Null | Self::Bool(_) | Self::Number(_) => self.to_json().to_string(),
            Self::Text(text) => quote(text),
            Self::List(items) => format!(
                "[{}]",
                items
                    .iter()
                    .map(Self::to_hcl)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Self::Map(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|(key, value)| format!("{} = {}", quote(key), value.to_hcl()));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
            }
            Self::Code(code) => code.clone(),
        }
    }
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, c) in text.char_indices() {
        let opens_template = matches!(c, '$' | '%') && text[at + 1..].starts_with('{');
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if opens_template || c.is_control() => drop(write!(quoted, "\\u{:04x}", c as u32)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
