//! Finds the comments and the items of HCL, for code that searches HCL as text. The HCL need not parse.

use std::ops::Range;

/// What the inside of a heredoc is taken for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Heredocs {
    /// Text, as the engine reads it: `#` starts no comment there.
    Text,
    /// More HCL, such as a Terragrunt `generate` block writes to a file.
    Code,
}

/// `code` with each comment turned into spaces, so that offsets and line numbers stay the same.
pub fn without_comments(code: &str, heredocs: Heredocs) -> String {
    let mut bare = String::with_capacity(code.len());
    for comment in scan(code, heredocs).comments {
        bare += &code[bare.len()..comment.start];
        bare.extend(
            code[comment]
                .bytes()
                .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
        );
    }
    bare += &code[bare.len()..];
    bare
}

/// A block or an attribute, or a line that is neither.
pub struct Item {
    pub bytes: Range<usize>,
    /// Whether it closes all that it opens.
    pub is_closed: bool,
}

/// The items of a file, or of the inside of a block.
pub fn items(code: &str) -> Vec<Item> {
    let (scan, mut start) = (scan(code, Heredocs::Text), 0);
    let ends = scan.item_ends.into_iter().map(|end| (end, true));
    let item = |(end, is_closed): (usize, bool)| Item {
        bytes: std::mem::replace(&mut start, end + 1)..end,
        is_closed,
    };
    ends.chain([(code.len(), scan.is_closed)])
        .map(item)
        .collect()
}

#[derive(Default)]
struct Scan {
    comments: Vec<Range<usize>>,
    /// The line breaks that lie outside all brackets and texts.
    item_ends: Vec<usize>,
    is_closed: bool,
}

/// Something that has been opened and is not yet closed.
#[derive(Clone, Copy)]
enum Open<'a> {
    /// A block, an object, or a template's `${` or `%{`.
    Brace,
    Quote,
    /// With the word that ends the heredoc.
    Heredoc(&'a str),
}

fn scan(code: &str, heredocs: Heredocs) -> Scan {
    let (mut found, mut open, mut at) = (Scan::default(), Vec::new(), 0);
    let mut brackets = 0_usize;
    while at < code.len() {
        let rest = &code.as_bytes()[at..];
        let inside = open.last().copied().unwrap_or(Open::Brace);
        let mut length = 1;
        match (inside, rest) {
            (Open::Brace, [b'#', ..] | [b'/', b'/', ..]) => {
                length = first_line(&code[at..]).len();
                found.comments.push(at..at + length);
            }
            (Open::Brace, [b'/', b'*', ..]) => {
                if let Some(end) = code[at + 2..].find("*/") {
                    length = end + "/**/".len();
                    found.comments.push(at..at + length);
                }
            }
            (Open::Brace, [b'<', b'<', ..]) if heredocs == Heredocs::Text => {
                open.extend(heredoc_marker(&code[at + 2..]).map(Open::Heredoc));
            }
            (Open::Brace, [b'"', ..]) => open.push(Open::Quote),
            (Open::Brace, [b'{', ..]) => open.push(Open::Brace),
            (Open::Brace, [b'}', ..]) | (Open::Quote, [b'"' | b'\n', ..]) => _ = open.pop(),
            (Open::Brace | Open::Quote, [b'\\', ..]) => length = 2,
            (Open::Brace, [b'(' | b'[', ..]) => brackets += 1,
            (Open::Brace, [b')' | b']', ..]) => brackets = brackets.saturating_sub(1),
            (Open::Brace, [b'\n', ..]) if open.is_empty() && brackets == 0 => {
                found.item_ends.push(at)
            }
            (Open::Brace, _) => {}
            (Open::Heredoc(marker), [b'\n', ..])
                if first_line(&code[at + 1..]).trim() == marker =>
            {
                _ = open.pop()
            }
            (_, [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => length = 3,
            (_, [b'$' | b'%', b'{', ..]) => {
                open.push(Open::Brace);
                length = 2;
            }
            _ => {}
        }
        at += length;
    }
    found.is_closed = open.is_empty() && brackets == 0;
    found
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

/// The word that will end a heredoc, from the text that follows `<<`.
fn heredoc_marker(text: &str) -> Option<&str> {
    let marker = first_line(text).trim_start_matches('-').trim_end();
    let is_word = marker
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    (is_word && !marker.is_empty()).then_some(marker)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In each case, `keep` is code or text, and `drop` is in a comment.
    #[test]
    fn blanks_comments_and_nothing_else() {
        for (code, heredocs) in [
            ("keep # drop é\r\nkeep // drop", Heredocs::Text),
            ("keep /* drop\ndrop */ keep", Heredocs::Text),
            ("# \"drop\nkeep", Heredocs::Text),
            (
                r##"a = "https://keep # \" /* keep */" # drop"##,
                Heredocs::Text,
            ),
            (
                r##"a = "${replace(b, "//", "#")} keep" # drop"##,
                Heredocs::Text,
            ),
            (r##"a = "${ {b = 1}.b /* drop */} # keep""##, Heredocs::Text),
            (r##"a = "$${ # keep" # drop"##, Heredocs::Text),
            (
                "a = <<-EOT\r\n  # keep \"\r\n  EOT\r\n# drop",
                Heredocs::Text,
            ),
            ("a = <<EOT\n# drop\nkeep\nEOT", Heredocs::Code),
            ("a = \"unclosed keep\n# drop\n/* keep \\é", Heredocs::Text),
        ] {
            let bare = without_comments(code, heredocs);
            assert!(!bare.contains("drop"), "{bare}");
            for kept in ["keep", "\n"] {
                assert!(
                    bare.match_indices(kept).eq(code.match_indices(kept)),
                    "{bare}"
                );
            }
            assert_eq!(bare.len(), code.len(), "{code}");
        }
    }
}
