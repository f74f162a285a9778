//! Reads `.env`. The usual libraries expand `$`, which silently cuts a password short.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

/// A blank line, a comment, or a variable whose value is in double quotes, in single quotes or bare.
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"^[ \t]*(?:#.*|(?:export[ \t]+)?([^=\s#\x00]+)[ \t]*=",
        r#"(?:[ \t]*(?:"((?:[^"\\\x00]|\\[^\x00])*)"|'([^'\x00]*)'|([^"'#\s\x00][^\n\x00]*?))|(#[^\n\x00]*?))?"#,
        r"(?:[ \t]+#.*)?)?[ \t]*(?:\n|$)",
    ))
    .expect("the pattern is valid")
});

/// The error is a line number.
pub fn parse(text: &str) -> Result<BTreeMap<String, String>, usize> {
    let (mut pairs, mut at) = (BTreeMap::new(), 0);
    while at < text.len() {
        let item = ITEM
            .captures(&text[at..])
            .ok_or_else(|| 1 + text[..at].matches('\n').count())?;
        let part = |number: usize| item.get(number).map(|it| it.as_str().to_owned());
        let unescaped =
            part(2).map(|quoted| serde_json::from_str(&format!("\"{quoted}\"")).unwrap_or(quoted));
        pairs.extend(part(1).map(|name| {
            (
                name,
                unescaped.or((3..=5).find_map(part)).unwrap_or_default(),
            )
        }));
        at += item[0].len();
    }
    Ok(pairs)
}
