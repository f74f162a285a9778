//! Questions about JSON values, as providers give them.

use serde_json::Value;

/// Whether a value is one of those that providers use for "not set".
pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(value) => !value,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}

/// The JSON object or list that a text spells, if it does.
pub fn document(text: &str) -> Option<Value> {
    let opens = text.trim_start().starts_with(['{', '[']);
    opens.then(|| serde_json::from_str(text).ok()).flatten()
}

pub fn is_document(value: &Value) -> bool {
    value.as_str().and_then(document).is_some()
}

/// A string, a number or a boolean, as text.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A list's items, or a map's values.
pub fn children(value: &Value) -> impl Iterator<Item = &Value> {
    items(value).iter().chain(fields(value).map(|it| it.1))
}

/// Every string in a value.
pub fn texts(value: &Value) -> Vec<&str> {
    let inner = children(value).flat_map(texts);
    inner.chain(value.as_str()).collect()
}

/// Whether a text can only be one object's ID, unlike a name such as `main`.
pub fn is_distinct_id(text: &str) -> bool {
    const STARTS: [&str; 4] = ["arn:", "/subscriptions/", "projects/", "https://"];
    let is_hex = |part: &str| part.len() >= 8 && part.chars().all(|c| c.is_ascii_hexdigit());
    STARTS.iter().any(|start| text.starts_with(start))
        || (text.contains(['-', '/']) && text.rsplit(['-', '/']).next().is_some_and(is_hex))
}

pub fn last_word(name: &str) -> &str {
    name.rsplit('_').next().unwrap_or(name)
}

/// A text with only the characters that need no quotes in a label or a reference.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
}

/// `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that is free.
pub fn free_name(wanted: &str, joint: char, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{joint}{number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
