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

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_value_is_read_as_written() {
        let cases = [
            ("A=one", "one"),
            ("  export A = one two  \n", "one two"),
            ("A=", ""),
            ("A= # comment", ""),
            ("A=one # comment", "one"),
            ("A=one#two", "one#two"),
            ("A=#one", "#one"),
            ("A=pa$word${B}", "pa$word${B}"),
            ("A=one=two", "one=two"),
            ("A=it's", "it's"),
            (r"A='one\n # two' # comment", r"one\n # two"),
            (r#"A="one\n\"two\"""#, "one\n\"two\""),
            (r#"A="C:\dir""#, r"C:\dir"),
            ("A='one\ntwo'", "one\ntwo"),
            ("A=\"one\ntwo\"", "one\ntwo"),
            ("# A=one\n\nA=two\nA=three", "three"),
        ];
        for (text, value) in cases {
            let expected = [("A".to_owned(), value.to_owned())].into();
            assert_eq!(parse(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named_by_its_line() {
        let cases = [
            ("A", 1),
            ("=one", 1),
            ("A B=one", 1),
            ("A=one\nB='two", 2),
            ("A='one' two", 1),
            ("A='one\ntwo'\nB", 3),
            ("A=one\0", 1),
        ];
        for (text, line) in cases {
            assert_eq!(parse(text), Err(line), "{text}");
        }
    }
}
