//! Recognises text that is no secret, because the code states it or the plan shows it unmarked.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::document::leaves;
use super::pattern;

/// A longer text is only recognised whole, since tiling takes time by the square.
const MAX_CUTS: usize = 120;

/// The pieces that clear text is made of.
#[derive(Clone, Default)]
pub struct ClearText {
    stated: HashSet<String>,
    pub unmarked: HashSet<String>,
}

/// What may stand between two pieces.
fn is_glue(c: char) -> bool {
    c.is_whitespace() || "-_./:,;=@*\"'\\|>[]{}".contains(c)
}

impl ClearText {
    /// Takes the literals, keys and numbers of HCL, and the lines of a template or a heredoc.
    pub fn add_code(&mut self, code: &str) {
        static HIDDEN_LITERAL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"\bsensitive\(\s*"(?:[^"\\\n]|\\.)*""#));
        static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\\n]|\\.)*""#));
        static BARE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"([A-Za-z_][A-Za-z0-9_-]*) *[=:]|(?-u:\b)([0-9]+(?:\.[0-9]+)?)(?-u:\b)")
        });
        let code = HIDDEN_LITERAL.replace_all(code, "");
        for quoted in QUOTED
            .find_iter(&code)
            .filter_map(|it| serde_json::from_str::<String>(it.as_str()).ok())
        {
            self.add_literal(&quoted);
        }
        let bare = BARE
            .captures_iter(&code)
            .filter_map(|found| found.get(1).or(found.get(2)));
        self.stated
            .extend(bare.map(|word| word.as_str().to_owned()));
        self.add_literal(&code);
        if code.contains("$${") {
            self.add_literal(&code.replace("$${", "${"));
        }
    }

    /// Takes a text that the code holds, and the parts between its placeholders.
    pub fn add_literal(&mut self, text: &str) {
        static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[$%]\{[^{}]*\}"));
        let leaves = leaves(text);
        for leaf in leaves
            .iter()
            .map(|leaf| leaf.text.as_str())
            .chain(text.lines())
        {
            let parts = PLACEHOLDER
                .split(leaf)
                .chain([leaf])
                .map(|part| part.trim_matches(is_glue));
            self.stated.extend(parts.map(str::to_owned));
        }
    }

    /// Whether the code states exactly this.
    pub fn states(&self, text: &str) -> bool {
        self.stated.contains(text.trim_matches(is_glue))
    }

    /// Whether `text` is a row of clear pieces.
    pub fn covers(&self, text: &str) -> bool {
        self.covers_keeping(text, &[])
    }

    /// Whether `text` is a row of clear pieces, with each range of `whole` inside one piece.
    pub fn covers_keeping(&self, text: &str, whole: &[Range<usize>]) -> bool {
        let is_piece = |part: &str| {
            let bare = part.trim_matches(is_glue);
            bare.is_empty()
                || self.stated.contains(bare)
                || self.unmarked.contains(part)
                || self.unmarked.contains(bare)
        };
        if is_piece(text) {
            return true;
        }
        let edges = text.char_indices().filter(|(_, c)| !c.is_alphanumeric());
        let mut cuts: Vec<_> = edges
            .flat_map(|(at, c)| [at, at + c.len_utf8()])
            .take(2 * MAX_CUTS)
            .collect();
        cuts.dedup();
        cuts.retain(|cut| {
            !whole
                .iter()
                .any(|range| range.start < *cut && *cut < range.end)
        });
        if cuts.len() > MAX_CUTS {
            return false;
        }
        let mut reached = vec![0];
        for cut in cuts {
            if reached
                .iter()
                .rev()
                .any(|&start| is_piece(&text[start..cut]))
            {
                reached.push(cut);
            }
        }
        reached.iter().any(|&start| is_piece(&text[start..]))
    }
}
