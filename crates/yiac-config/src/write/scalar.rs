//! Chooses how a scalar is written.

/// What some reader takes for more than text, unless it is quoted. `import_id` gives `create` a meaning.
const SPECIAL_WORDS: [&str; 12] = [
    "true", "false", "null", "yes", "no", "on", "off", "y", "n", "inf", "nan", "create",
];

/// Whether the text reads back as the same value without quotes. `was_plain` says that it had none.
pub(super) fn needs_no_quotes(text: &str, was_plain: bool) -> bool {
    let is_safe = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-./:+@ ".contains(c))
        && !text.ends_with([':', ' '])
        && !text.contains(": ");
    let start = if was_plain {
        let rest = text.trim_start_matches(['-', '+', '.', '/']);
        rest.starts_with(|c: char| c.is_ascii_alphanumeric())
    } else {
        text.trim_start_matches(['.', '/'])
            .starts_with(|c: char| c.is_ascii_alphabetic())
            && !SPECIAL_WORDS.contains(&text.trim_start_matches('.').to_ascii_lowercase().as_str())
    };
    is_safe && start
}

fn is_printable(c: char) -> bool {
    !c.is_control()
        && !matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

pub(super) fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) && text.chars().all(is_printable) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            _ if is_printable(c) => quoted.push(c),
            _ => quoted += &format!("\\u{:04x}", c as u32),
        }
    }
    quoted + "\""
}

/// The header and the lines of a block scalar, for text of several lines that one can hold exactly.
pub(super) fn block(text: &str) -> Option<(&'static str, std::str::Split<'_, char>)> {
    let (header, body) = text
        .strip_suffix('\n')
        .map_or(("|-", text), |body| ("|", body));
    let is_exact = text.contains('\n')
        && body.starts_with(|c: char| !c.is_whitespace())
        && !body.ends_with('\n')
        && body
            .split('\n')
            .all(|line| line.chars().all(is_printable) && !line.ends_with(' '));
    is_exact.then(|| (header, body.split('\n')))
}
