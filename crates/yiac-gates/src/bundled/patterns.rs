//! The `regex.*` builtins, for patterns in Go's syntax.
//!
//! regorus takes a pattern that Rust rejects as undefined, which lets a `deny` pass, and refuses `\w{3}` as too large.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use regorus::Value;

type Builtin = fn(&Regex, &str, &[Value]) -> Option<Value>;

/// Each name, its number of arguments, and which of the first two is the pattern. The other is the text.
pub(super) const BUILTINS: [(&str, u8, usize, Builtin); 5] = [
    ("regex.match", 2, 0, |regex, text, _| {
        Some(regex.is_match(text).into())
    }),
    ("regex.split", 2, 0, |regex, text, _| {
        Some(list(split(regex, text).into_iter()))
    }),
    ("regex.replace", 3, 1, |regex, text, all| {
        Some((*regex.replace_all(text, &**all[2].as_string().ok()?)).into())
    }),
    ("regex.find_n", 3, 0, |regex, text, all| {
        Some(list(
            regex.find_iter(text).take(most(all)?).map(|it| it.as_str()),
        ))
    }),
    (
        "regex.find_all_string_submatch_n",
        3,
        0,
        |regex, text, all| {
            let groups = |found: regex::Captures| {
                list(found.iter().map(|it| it.map_or("", |it| it.as_str())))
            };
            Some(list(regex.captures_iter(text).take(most(all)?).map(groups)))
        },
    ),
];

fn list(items: impl Iterator<Item = impl Into<Value>>) -> Value {
    items.map(Into::into).collect::<Vec<_>>().into()
}

/// In Go, an empty match at either end leaves no empty piece there.
fn split<'t>(regex: &Regex, text: &'t str) -> Vec<&'t str> {
    let inner = regex
        .find_iter(text)
        .filter(|it| it.end() > 0 && it.start() < text.len());
    let edges: Vec<_> = [0]
        .into_iter()
        .chain(inner.flat_map(|it| [it.start(), it.end()]))
        .chain([text.len()])
        .collect();
    edges
        .chunks(2)
        .map(|piece| &text[piece[0]..piece[1]])
        .collect()
}

fn most(arguments: &[Value]) -> Option<usize> {
    Some(arguments[2].as_i64().ok()?.try_into().unwrap_or(usize::MAX))
}

/// A pattern that does not compile stops the evaluation.
pub(super) fn install(engine: &mut regorus::Engine) -> Result<(), Box<dyn std::error::Error>> {
    for (name, count, at, builtin) in BUILTINS {
        let call = move |all: Vec<Value>| match (&all[at], &all[1 - at]) {
            (Value::String(pattern), Value::String(text)) => {
                Ok(builtin(&*compile(pattern)?, text, &all).unwrap_or(Value::Undefined))
            }
            _ => Ok(Value::Undefined),
        };
        engine.add_extension(name.into(), count, Box::new(call))?;
    }
    let is_valid = |all: Vec<Value>| {
        Ok(all[0]
            .as_string()
            .is_ok_and(|it| compile(it).is_ok())
            .into())
    };
    Ok(engine.add_extension("regex.is_valid".into(), 1, Box::new(is_valid))?)
}

fn compile(pattern: &str) -> Result<Arc<Regex>, regex::Error> {
    const KEPT: usize = 256;
    static KNOWN: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(regex) = known.get(pattern) {
        return Ok(regex.clone());
    }
    if known.len() == KEPT {
        known.clear();
    }
    let regex = Arc::new(Regex::new(&translate(pattern))?);
    known.insert(pattern.to_owned(), regex.clone());
    Ok(regex)
}

/// In Go, `\w` and its like are ASCII, classes do not nest, and a brace that counts nothing is text.
fn translate(pattern: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\.|\[:\^?[a-z]+:\]|\{[0-9]+(?:,[0-9]*)?\}|\[\^?\]?|.")
            .expect("the pattern is valid")
    });
    let (mut rust, mut in_class) = (String::new(), false);
    let (mut may_start_range, mut is_in_range) = (false, false);
    let class = |token: &str| {
        let named = [("w", "word"), ("d", "digit"), ("s", "space")];
        let letter = token.strip_prefix('\\')?;
        let (lower, name) = named
            .into_iter()
            .find(|(it, _)| it.eq_ignore_ascii_case(letter))?;
        Some(format!(
            "[[:{}{name}:]]",
            if lower == letter { "" } else { "^" }
        ))
    };
    for token in TOKEN.find_iter(pattern).map(|it| it.as_str()) {
        let is_bracket = token.starts_with('[') && !token.starts_with("[:");
        rust += &match token {
            _ if token.starts_with(r"\Q") => regex::escape(token[2..].trim_end_matches(r"\E")),
            r"\b" | r"\B" => format!("(?-u:{token})"),
            r"\<" | r"\>" => token[1..].into(),
            "{" | "&" | "~" => format!(r"\{token}"),
            "-" if !may_start_range => r"\-".into(),
            _ if is_bracket && in_class => format!(r"\{token}"),
            _ => class(token).unwrap_or(token.into()),
        };
        let is_single = in_class
            && !token.starts_with("[:")
            && !token.to_lowercase().starts_with(r"\p")
            && class(token).is_none();
        let is_dash = token == "-" && may_start_range;
        (may_start_range, is_in_range) = (is_single && !is_dash && !is_in_range, is_dash);
        in_class = if in_class {
            !(token == "]" || (is_bracket && token.ends_with(']')))
        } else {
            is_bracket
        };
    }
    rust
}
