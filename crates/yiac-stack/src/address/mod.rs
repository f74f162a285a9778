//! What an entry is called in YAML and in the engine. Addresses and output names are stored data: they never change.

pub(crate) mod reference;
pub(crate) mod transit;

use std::fmt::{self, Write};

pub use yiac_hcl::{implied, is_word_char};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Module,
    Resource,
    Data,
    /// A value under `outputs`, which is no entry, though other stacks read it like one.
    Output,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub class: Class,
    pub kind: String,
    pub name: String,
}

impl Class {
    /// Splits the `resource.` or `data.` prefix from `text`.
    pub fn split(text: &str) -> (Self, &str) {
        match text.split_once('.') {
            Some(("resource", rest)) => (Self::Resource, rest),
            Some(("data", rest)) => (Self::Data, rest),
            _ => (Self::Module, text),
        }
    }

    /// The top-level key of its blocks in a root.
    pub fn section(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Resource => "resource",
            Self::Data => "data",
            Self::Output => "output",
        }
    }
}

impl Key {
    pub fn output(name: &str) -> Self {
        Self {
            class: Class::Output,
            kind: Class::Output.section().to_owned(),
            name: name.to_owned(),
        }
    }

    /// The label of its block.
    pub fn block(&self) -> String {
        match self.class {
            Class::Module => format!("{}__{}", self.kind, escape(&self.name)),
            _ => identifier(&self.name),
        }
    }

    pub fn address(&self) -> String {
        match self.class {
            Class::Module => format!("module.{}", self.block()),
            Class::Resource => format!("{}.{}", self.kind, self.block()),
            Class::Data => format!("data.{}.{}", self.kind, self.block()),
            Class::Output => self.to_string(),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self.class, Class::Resource | Class::Data) {
            write!(f, "{}.", self.class.section())?;
        }
        match self.name.chars().all(is_word_char) {
            true => write!(f, "{}.{}", self.kind, self.name),
            false => write!(
                f,
                "{}[{}]",
                self.kind,
                serde_json::Value::from(self.name.as_str())
            ),
        }
    }
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(is_word_char)
}

/// The first `__` of a module's block label must be where its type ends.
pub fn is_type_name(text: &str) -> bool {
    is_identifier(text) && !text.starts_with('_') && !text.ends_with('_') && !text.contains("__")
}

/// Keeps letters, digits, `-`, and a `_` that comes before one of those. Any other byte becomes `__` and two hex
/// digits, so no two names share a result.
pub fn escape(name: &str) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    let bytes = name.as_bytes();
    let mut escaped = String::with_capacity(name.len());
    for (at, byte) in bytes.iter().enumerate() {
        if is_plain(byte) || (*byte == b'_' && bytes.get(at + 1).is_some_and(is_plain)) {
            escaped.push(*byte as char);
        } else {
            let _ = write!(escaped, "__{byte:02x}");
        }
    }
    escaped
}

/// Like `escape`, for a name that starts an identifier.
pub fn identifier(name: &str) -> String {
    match name.as_bytes().first() {
        Some(first @ (b'0'..=b'9' | b'-')) => format!("__{first:02x}{}", escape(&name[1..])),
        _ => escape(name),
    }
}

fn unescape(escaped: &str) -> Option<String> {
    let (mut bytes, mut rest) = (Vec::new(), escaped);
    while let Some((plain, after)) = rest.split_once("__") {
        bytes.extend(plain.bytes().chain(hex::decode(after.get(..2)?).ok()?));
        rest = &after[2..];
    }
    String::from_utf8([&bytes, rest.as_bytes()].concat()).ok()
}

/// What people call a root output: the entry, or the entry's attribute, that it exports.
pub fn output_name(output: &str) -> Option<String> {
    let (kind, name) = output.split_once("__")?;
    let name = unescape(name)?;
    Some(if kind.starts_with('_') {
        name
    } else {
        Key {
            class: Class::Module,
            kind: kind.to_owned(),
            name,
        }
        .to_string()
    })
}

/// Splits an engine address into its entry's name and the rest. The entry need not be declared any more.
pub fn entry_name(address: &str) -> Option<(String, &str)> {
    let (class, rest) = if let Some(rest) = address.strip_prefix("module.") {
        let (block, inner) = rest.split_once('.').unwrap_or((rest, ""));
        return Some((output_name(block)?, inner));
    } else {
        address
            .strip_prefix("data.")
            .map_or((Class::Resource, address), |rest| (Class::Data, rest))
    };
    let (kind, label) = rest
        .split_once('.')
        .filter(|(_, label)| is_identifier(label))?;
    Some((
        Key {
            class,
            kind: kind.to_owned(),
            name: unescape(label)?,
        }
        .to_string(),
        "",
    ))
}

/// The type of the entry that an address lies in, if that is a module.
pub fn module_type(address: &str) -> Option<&str> {
    Some(address.strip_prefix("module.")?.split_once("__")?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_names_never_share_an_address() {
        let mut names = vec![String::new()];
        let mut seen = std::collections::HashMap::new();
        for _ in 0..5 {
            names = names
                .iter()
                .flat_map(|name| ['_', '.', '2', 'e', '5', 'f', 'é'].map(|c| format!("{name}{c}")))
                .collect();
            for name in &names {
                for class in [Class::Module, Class::Resource] {
                    let key = Key {
                        class,
                        kind: "t".into(),
                        name: name.clone(),
                    };
                    assert!(is_identifier(&key.block()), "{name}");
                    assert_eq!(entry_name(&key.address()), Some((key.to_string(), "")));
                    assert_eq!(seen.insert(key.address(), name.clone()), None, "{name}");
                }
            }
        }
    }
}
