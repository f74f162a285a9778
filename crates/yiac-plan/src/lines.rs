//! A change as the lines of a diff, shared by the terminal and the comment.

use std::collections::BTreeSet;

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::redact::HIDDEN;
use crate::redact::document::structure;
use crate::{Action, Attribute, Change, Sensitivity, Shown, printable};

/// Texts with more lines are shown whole, since diffing them takes time by the square.
const MAX_DIFFED_LINES: usize = 5000;

/// `sign` is `+`, `-` or a space. `text` is printable, and holds no line break.
pub struct Line {
    pub sign: char,
    pub text: String,
}

fn line(sign: char, text: impl AsRef<str>) -> Line {
    Line {
        sign,
        text: printable(&text.as_ref().replace('\n', "\\n")),
    }
}

impl Change {
    /// Such as `replace aws_vpc.main: cidr_block cannot change in place`.
    pub fn heading(&self) -> String {
        let mut heading = format!(
            "{} {}{}",
            self.verb(),
            if self.is_output { "output " } else { "" },
            self.label
        );
        heading.extend(
            self.moved_from
                .as_ref()
                .map(|from| format!(", moved from {from}")),
        );
        heading.extend(
            self.import_id
                .as_ref()
                .map(|id| format!(", imported from {id}")),
        );
        heading.extend(
            self.is_outside
                .then_some(", undoing a change made outside the code"),
        );
        heading.extend((self.action == Action::ReplaceAhead).then_some(", new one first"));
        heading.extend(
            self.reason
                .as_ref()
                .map(|reason| format!(": {}", reason.replace('`', ""))),
        );
        line(' ', heading).text
    }

    /// What the provider will compute for a new resource says little, so it shares one line, with no old value.
    pub(crate) fn is_computed(&self, attribute: &Attribute) -> bool {
        attribute.after == Shown::Unknown
            && self.action != Action::Update
            && !attribute.forces_replacement
            && !attribute.path.is_empty()
    }

    pub fn lines(&self) -> Vec<Line> {
        let (computed, given): (Vec<_>, Vec<_>) =
            self.attributes.iter().partition(|it| self.is_computed(it));
        let mut lines: Vec<_> = given.into_iter().flat_map(Attribute::lines).collect();
        if !computed.is_empty() {
            let paths: Vec<_> = computed.iter().map(|attribute| &*attribute.path).collect();
            for (at, some) in paths.chunks(6).enumerate() {
                lines.push(line(
                    ' ',
                    format!(
                        "{:19}{}",
                        if at == 0 { "known after apply:" } else { "" },
                        some.join(", ")
                    ),
                ));
            }
        }
        if lines.is_empty() && self.action == Action::Update {
            lines.push(line(
                ' ',
                "no value in the plan differs; the provider asks for this update",
            ));
        }
        lines
    }
}

impl Shown {
    fn inline(&self) -> Option<String> {
        Some(match self {
            Self::Absent => return None,
            Self::Unknown => "(known after apply)".to_owned(),
            Self::Sensitive => HIDDEN.to_owned(),
            Self::Text(text) => Value::from(&**text).to_string(),
            Self::Literal(json) => json.to_string(),
        })
    }

    fn words(&self) -> BTreeSet<&str> {
        let Self::Text(text) = self else {
            return BTreeSet::new();
        };
        text.split(|c: char| !c.is_alphanumeric()).collect()
    }

    /// The value over several lines, if it is JSON or has them.
    fn block(&self) -> Option<String> {
        let Self::Text(text) = self else { return None };
        structure(text)
            .map(|json| format!("{json:#}"))
            .or_else(|| Some(text.to_string()))
            .filter(|text| text.trim_end().contains('\n'))
    }
}

impl Attribute {
    fn lines(&self) -> Vec<Line> {
        let name = self.name();
        if let Some(sensitivity) = self.sensitivity {
            let how = if sensitivity == Sensitivity::Gained {
                "becomes"
            } else {
                "is no longer"
            };
            return vec![line(
                ' ',
                format!("{name} keeps its value, and {how} sensitive"),
            )];
        }
        let mut remark = if self.forces_replacement {
            "  # forces replacement"
        } else {
            ""
        }
        .to_owned();
        if self.is_volatile {
            remark += "  # volatile: the apply may use another value";
        }
        if self.before == self.after {
            remark += if self.after == Shown::Sensitive {
                "  # its value changes"
            } else {
                "  # a sensitive part changes"
            };
        }
        let (old, new) = (self.before.block(), self.after.block());
        // Parsing drops a repeated key's first value, which must not pass for a change of formatting.
        if (old.is_none() && new.is_none())
            || (old == new && self.before.words() != self.after.words())
        {
            let before = self.before.inline().map(|value| ('-', value));
            let mut lines: Vec<_> = before
                .into_iter()
                .chain(self.after.inline().map(|value| ('+', value)))
                .collect();
            lines
                .last_mut()
                .into_iter()
                .for_each(|(_, value)| *value += &remark);
            return lines
                .into_iter()
                .map(|(sign, value)| line(sign, format!("{name} = {value}")))
                .collect();
        }
        let whole = |block: Option<String>, shown: &Shown| {
            block.or_else(|| shown.inline()).unwrap_or_default()
        };
        let (old, new) = (whole(old, &self.before), whole(new, &self.after));
        let (old, new): (Vec<_>, Vec<_>) = (
            old.split_terminator('\n').collect(),
            new.split_terminator('\n').collect(),
        );
        if old == new && self.before != self.after {
            remark += "  # only its formatting changes";
        }
        let mut lines = vec![line(' ', format!("{name} ={remark}"))];
        let indented = |sign, text: &str| line(sign, format!("  {text}"));
        if old.len().max(new.len()) > MAX_DIFFED_LINES {
            lines.extend(
                old.iter()
                    .map(|text| indented('-', text))
                    .chain(new.iter().map(|text| indented('+', text))),
            );
            return lines;
        }
        let diff = TextDiff::from_slices(&old, &new);
        for group in diff.grouped_ops(3) {
            lines.extend(
                group
                    .first()
                    .filter(|op| op.old_range().start > 0)
                    .map(|_| indented(' ', "...")),
            );
            lines.extend(
                group
                    .iter()
                    .flat_map(|op| diff.iter_changes(op))
                    .map(|change| match change.tag() {
                        ChangeTag::Delete => indented('-', change.value()),
                        ChangeTag::Insert => indented('+', change.value()),
                        ChangeTag::Equal => indented(' ', change.value()),
                    }),
            );
        }
        lines
    }
}
