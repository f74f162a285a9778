//! The comments that written YAML gets: those of the file that it came from, or where each value was given.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::{Node, Span};

/// Gives the writer its comments, each with its `#`. `place` is a pair's key or a list's item.
pub trait Remarks {
    fn above(&mut self, _place: &Span) -> Vec<String> {
        Vec::new()
    }

    /// For the line that holds all of `value`.
    fn beside(&mut self, place: &Span, value: &Node) -> Option<String>;

    /// For a line whose value follows on other lines.
    fn beside_heading(&mut self, _place: &Span) -> Option<String> {
        None
    }

    /// Whether the parts of `value` have comments of their own, and so need lines of their own.
    fn are_inside(&self, value: &Node) -> bool;
}

/// Says beside each value which inputs and variables it came from, and where they are given.
pub struct Origins;

impl Remarks for Origins {
    fn beside(&mut self, _place: &Span, value: &Node) -> Option<String> {
        let mut variables = value.variables();
        variables.retain(|it| !it.name.starts_with("each."));
        if value.span.is_copied() {
            variables.truncate(1);
            variables
                .iter_mut()
                .for_each(|it| it.span = value.span.clone());
        }
        let origins: Vec<_> = variables
            .iter()
            .map(|it| format!("{} from {}", it.name, it.span))
            .collect();
        (!origins.is_empty())
            .then(|| format!("# {}", origins.join(", ").replace(char::is_control, " ")))
    }

    fn are_inside(&self, value: &Node) -> bool {
        !value.span.is_copied() && !value.pairs().is_empty() && !value.variables().is_empty()
    }
}

/// The comments of one file that have not been written yet, by line.
pub struct Comments {
    path: String,
    by_line: BTreeMap<usize, String>,
}

impl Comments {
    /// `documents` are those of `text`, the file at `path`.
    pub fn of(path: &str, text: &str, documents: &[Node]) -> Self {
        let mut is_value = vec![false; text.len()];
        for document in documents {
            document.visit(&mut |node| {
                let bytes = is_value
                    .get_mut(node.span.bytes())
                    .filter(|_| node.text().is_some());
                bytes.into_iter().for_each(|bytes| bytes.fill(true));
            });
        }
        let (mut by_line, mut start) = (BTreeMap::new(), 0);
        for (line, number) in text.split_inclusive('\n').zip(1..) {
            let opens = |&(at, _): &(usize, &str)| {
                !is_value[start + at] && (at == 0 || line[..at].ends_with([' ', '\t']))
            };
            let comment = line.match_indices('#').find(opens);
            by_line.extend(comment.map(|(at, _)| (number, line[at..].trim_end().to_owned())));
            start += line.len();
        }
        Self {
            path: path.to_owned(),
            by_line,
        }
    }

    /// Drops the comments on these lines.
    pub fn forget(&mut self, lines: RangeInclusive<usize>) {
        self.by_line.retain(|line, _| !lines.contains(line));
    }

    /// Those that no line has taken.
    pub fn rest(self) -> String {
        self.by_line.into_values().map(|it| it + "\n").collect()
    }

    fn line(&self, place: &Span) -> Option<usize> {
        (place.path() == self.path).then(|| place.line())
    }
}

impl Remarks for Comments {
    fn above(&mut self, place: &Span) -> Vec<String> {
        let later = self.by_line.split_off(&self.line(place).unwrap_or(0));
        std::mem::replace(&mut self.by_line, later)
            .into_values()
            .collect()
    }

    fn beside(&mut self, place: &Span, _value: &Node) -> Option<String> {
        self.beside_heading(place)
    }

    fn beside_heading(&mut self, place: &Span) -> Option<String> {
        self.by_line.remove(&self.line(place)?)
    }

    /// What its author wrote over several lines stays so.
    fn are_inside(&self, value: &Node) -> bool {
        let (mut first, mut has_other_line) = (None, false);
        value.visit(&mut |node| {
            if let Some(line) = self.line(&node.span) {
                has_other_line |= *first.get_or_insert(line) != line;
            }
        });
        has_other_line
    }
}
