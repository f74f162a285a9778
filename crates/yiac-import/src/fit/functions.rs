//! The engine's functions that modules use to shape their inputs.

use serde_json::{Map, Value};

use crate::values::{children, fields, items, text_of};

/// Whole numbers are written as providers write them, with no point.
pub fn number(value: f64) -> Value {
    match value.fract() == 0.0 && value.abs() < 1e18 {
        true => (value as i64).into(),
        false => value.into(),
    }
}

/// `None` if the call fails, or the function is not one of these.
pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    let is_set = |value: &&Value| !value.is_null() && *value != "";
    let numbers = || arguments.iter().filter_map(Value::as_f64);
    Some(match (name, arguments) {
        ("sensitive" | "nonsensitive" | "tolist" | "tomap" | "tobool", [value]) => value.clone(),
        ("tostring", [value]) => text_of(value).map_or(Value::Null, Value::from),
        ("tonumber", [value]) => number(text_of(value)?.parse().ok()?),
        ("jsonencode", [value]) => value.to_string().into(),
        ("coalesce", _) => arguments.iter().find(is_set)?.clone(),
        ("coalescelist", _) => arguments.iter().find(|it| !items(it).is_empty())?.clone(),
        ("compact", [Value::Array(all)]) => all.iter().filter(is_set).cloned().collect(),
        ("merge", _) => {
            let all = arguments.iter().flat_map(fields);
            Map::from_iter(all.map(|(key, value)| (key.clone(), value.clone()))).into()
        }
        ("concat", _) => arguments.iter().flat_map(items).cloned().collect(),
        ("toset" | "distinct" | "setunion", _) => distinct(arguments.iter().flat_map(items)),
        ("min", _) => number(numbers().reduce(f64::min)?),
        ("max", _) => number(numbers().reduce(f64::max)?),
        ("floor", [value]) => number(value.as_f64()?.floor()),
        ("ceil", [value]) => number(value.as_f64()?.ceil()),
        (_, [Value::String(text), rest @ ..]) => on_text(name, text, rest)?,
        (_, [Value::Array(all), rest @ ..]) => on_list(name, all, rest)?,
        (_, [map @ Value::Object(all), rest @ ..]) => match (name, rest) {
            ("length", []) => all.len().into(),
            ("keys", []) => all.keys().cloned().collect(),
            ("values", []) => children(map).cloned().collect(),
            ("lookup", [key, default @ ..]) => all.get(&text_of(key)?).or(default.first())?.clone(),
            _ => return None,
        },
        _ => return None,
    })
}

fn distinct<'v>(all: impl Iterator<Item = &'v Value>) -> Value {
    let mut kept = Vec::new();
    for value in all {
        if !kept.contains(value) {
            kept.push(value.clone());
        }
    }
    kept.into()
}

fn flatten(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(all) => all.iter().flat_map(flatten).collect(),
        other => vec![other.clone()],
    }
}

fn on_list(name: &str, all: &[Value], rest: &[Value]) -> Option<Value> {
    let index = |value: &Value| value.as_u64().map(|it| it as usize);
    Some(match (name, rest) {
        ("length", []) => all.len().into(),
        ("flatten", []) => all.iter().flat_map(flatten).collect(),
        ("one", []) if all.len() <= 1 => all.first().cloned().unwrap_or_default(),
        ("sort", []) => {
            let mut sorted = all.to_vec();
            sorted.sort_by_cached_key(text_of);
            sorted.into()
        }
        ("anytrue", []) => all.iter().any(|it| *it == true).into(),
        ("alltrue", []) => all.iter().all(|it| *it == true).into(),
        ("contains", [value]) => all.contains(value).into(),
        ("element", [at]) => all.get(index(at)?.checked_rem(all.len())?)?.clone(),
        ("slice", [from, to]) => all.get(index(from)?..index(to)?)?.into(),
        ("setsubtract", [other]) => distinct(all.iter().filter(|it| !items(other).contains(it))),
        _ => return None,
    })
}

fn on_text(name: &str, text: &str, rest: &[Value]) -> Option<Value> {
    Some(match (name, rest) {
        ("length", []) => text.chars().count().into(),
        ("lower", []) => text.to_lowercase().into(),
        ("upper", []) => text.to_uppercase().into(),
        ("trimspace", []) => text.trim().into(),
        ("basename", []) => text.rsplit('/').next()?.into(),
        ("jsondecode", []) => serde_json::from_str(text).ok()?,
        ("join", [all]) => {
            let all: Vec<_> = all.as_array()?.iter().map(text_of).collect::<Option<_>>()?;
            all.join(text).into()
        }
        ("substr", [from, length]) => {
            let rest = text.chars().skip(from.as_u64()? as usize);
            String::from_iter(rest.take(length.as_u64().map_or(usize::MAX, |it| it as usize)))
                .into()
        }
        // A pattern between slashes is a regular expression.
        ("replace", [Value::String(old), Value::String(new)])
            if old.len() < 2 || !old.starts_with('/') =>
        {
            text.replace(old, new).into()
        }
        (_, [Value::String(other)]) => match name {
            "split" => other.split(text).collect(),
            "startswith" => text.starts_with(other).into(),
            "endswith" => text.ends_with(other).into(),
            "strcontains" => text.contains(other).into(),
            "trimprefix" => text.strip_prefix(other).unwrap_or(text).into(),
            "trimsuffix" => text.strip_suffix(other).unwrap_or(text).into(),
            "trim" => text.trim_matches(|c| other.contains(c)).into(),
            _ => return None,
        },
        _ => return None,
    })
}
