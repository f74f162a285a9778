//! Reads the value of a Rego rule as findings, following conftest's habits.

use serde_json::Value;

use crate::RawFinding;

/// Whether a rule of this name makes findings.
pub(crate) fn is_verdict(rule: &str) -> bool {
    matches!(rule.split('_').next(), Some("deny" | "violation" | "warn"))
}

/// The findings in the `value` of one rule of the package `policy`.
pub(crate) fn findings(policy: &str, rule: &str, value: Value) -> Vec<RawFinding> {
    let results = match value {
        Value::Bool(false) => Vec::new(),
        Value::Bool(true) => vec![format!("`{rule}` is true").into()],
        Value::Array(results) => results,
        // `deny[msg] if ...` in Rego v1 makes an object keyed by message.
        Value::Object(keyed) if !keyed.contains_key("msg") => keyed
            .into_iter()
            .map(|(key, _)| serde_json::from_str(&key).unwrap_or(key.into()))
            .collect(),
        one => vec![one],
    };
    let raise = |result: Value| RawFinding {
        policy: policy.to_owned(),
        is_warning: rule.starts_with("warn"),
        message: result
            .as_str()
            .or(result["msg"].as_str())
            .map_or_else(|| result.to_string(), str::to_owned),
        address: result["address"]
            .as_str()
            .or(result["resource"].as_str())
            .map(str::to_owned),
        waived_message: result["waived_msg"].as_str().map(str::to_owned),
        attribute: result["attribute"].as_str().map(str::to_owned),
        ..RawFinding::default()
    };
    results.into_iter().map(raise).collect()
}

/// The one address that a plain message names, if it names exactly one.
pub(crate) fn mentioned(message: &str, is_address: impl Fn(&str) -> bool) -> Option<String> {
    let words = message
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| "'\"`,.:;()".contains(c)));
    let mut named = words.filter(|word| is_address(word));
    let first = named.next()?;
    named.all(|other| other == first).then(|| first.to_owned())
}
