//! Keeps users' text as text in GitHub's Markdown: no formatting, HTML, link, mention or issue reference.

use crate::printable;

pub fn one_line(text: &str) -> String {
    printable(&text.replace('\n', " "))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A code span, for anywhere but a table or an HTML tag.
pub fn code(text: &str) -> String {
    let text = one_line(text);
    match longest_backticks(&text) {
        _ if text.trim().is_empty() => String::new(),
        0 => format!("`{text}`"),
        longest => format!("{fence} {text} {fence}", fence = "`".repeat(longest + 1)),
    }
}

/// Code for a table cell or a `<summary>`.
pub fn html_code(text: &str) -> String {
    let is_plain = |c: char| !c.is_ascii_punctuation() || "/-.".contains(c);
    let escaped: String = one_line(text)
        .chars()
        .map(|c| {
            if is_plain(c) {
                c.into()
            } else {
                format!("&#{};", c as u32)
            }
        })
        .collect();
    format!("<code>{escaped}</code>")
}

/// A sentence, in which a pair of backticks still makes code. Never put it at the start of a line.
pub fn prose(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    let is_paired = parts.len() % 2 == 1
        && parts[1..]
            .iter()
            .rev()
            .skip(1)
            .all(|part| !part.trim().is_empty());
    if !is_paired {
        return plain(text);
    }
    parts
        .iter()
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { code(part) } else { plain(part) })
        .collect()
}

fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for word in one_line(text).split_inclusive(' ') {
        // GitHub finds mentions, references and links in the rendered text, so only code stops them.
        if ["@", "#", "://", "www.", "GH-"]
            .iter()
            .any(|trigger| word.contains(trigger))
        {
            escaped.extend([
                html_code(word.trim_end()),
                word[word.trim_end().len()..].to_owned(),
            ]);
            continue;
        }
        for c in word.chars() {
            match c {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' => {
                    escaped.extend(['\\', c])
                }
                _ => escaped.push(c),
            }
        }
    }
    escaped
}

/// A fenced block of printable text.
pub fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    format!(
        "{fence}{language}\n{}\n{fence}\n",
        text.trim_end_matches('\n')
    )
}
