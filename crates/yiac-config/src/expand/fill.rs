//! Replaces `!var` and `!sub`, and the placeholders in `!ref`.

use std::collections::HashMap;
use std::sync::Arc;

use super::lookup::add_variables;
use super::placeholders::{Path, Piece, is_word_char, pieces};
use super::{Expander, Site};
use crate::{Kind, Node, Span, Tag};

/// The part of a `!ref` that a placeholder stands in.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Stack,
    Word,
    Quoted,
}

impl Expander<'_> {
    /// Expands `node` in place, and reports every error in it. `depth` is how deep it lies in its file.
    pub(super) fn fill(&mut self, node: &mut Node, site: &Site, depth: usize) -> Option<()> {
        if site.trail.is_some() {
            node.span.trail.clone_from(&site.trail);
        }
        let both = |a: Option<()>, b: Option<()>| a.and(b);
        match &mut node.kind {
            Kind::Null | Kind::Scalar { .. } => Some(()),
            Kind::List(items) => items
                .iter_mut()
                .map(|item| self.fill(item, site, depth + 1))
                .fold(Some(()), both),
            Kind::Map(pairs) => {
                let keys = self.fill_keys(pairs, site);
                let values = pairs
                    .iter_mut()
                    .map(|(_, value)| self.fill(value, site, depth + 1));
                values.fold(keys, both)
            }
            Kind::Tagged(tag, inner) => {
                inner.span.trail.clone_from(&node.span.trail);
                match tag {
                    Tag::Var => {
                        let path = Path::of(inner)
                            .map_err(|error| self.errors.push(error))
                            .ok()?;
                        *node = self.read_into(&path, &inner.span, site, depth)?;
                    }
                    Tag::Sub => *node = self.substitute(inner, Tag::Sub, site)?,
                    Tag::Ref if inner.key().contains("${") => {
                        **inner = self.substitute(inner, Tag::Ref, site)?;
                    }
                    _ => self.fill(inner, site, depth)?,
                }
                Some(())
            }
        }
    }

    /// Expands the keys of a map, which must stay text and stay different.
    pub(super) fn fill_keys(&mut self, pairs: &mut [(Node, Node)], site: &Site) -> Option<()> {
        let are_plain = pairs.iter().all(|(key, _)| key.text().is_some());
        for (key, _) in pairs.iter_mut() {
            self.fill(key, site, 0)?;
        }
        if are_plain {
            return Some(());
        }
        let mut first: HashMap<&str, &Span> = HashMap::new();
        for (key, _) in pairs.iter() {
            let Some(text) = key.text() else {
                let message = format!("a key must be text, but this is {}", key.describe());
                return self.fail(&key.span, message, "give one piece of text");
            };
            if let Some(earlier) = first.insert(text, &key.span) {
                let message = format!("two keys both become `{text}`");
                return self.fail(
                    &key.span,
                    message,
                    format!("the other is at {earlier}; change one"),
                );
            }
        }
        Some(())
    }

    /// The text of a `!sub` or a `!ref`, with its placeholders filled in.
    fn substitute(&mut self, written: &Node, tag: Tag, site: &Site) -> Option<Node> {
        let pieces = pieces(written)
            .map_err(|error| self.errors.push(error))
            .ok()?;
        let mut trail = written.span.trail.as_deref().cloned().unwrap_or_default();
        let mut parts = parts(&pieces).into_iter();
        let mut text = String::new();
        for piece in &pieces {
            let path = match piece {
                Piece::Text(literal) => {
                    text += literal;
                    continue;
                }
                Piece::Placeholder(path) => path,
            };
            let value = self.read(path, &written.span, site)?;
            let filling = self.as_text(&value, path)?;
            match parts.next().filter(|_| tag == Tag::Ref) {
                Some(part) => text += &self.within_reference(filling, part, path, &value.span)?,
                None => text += filling,
            }
            add_variables(&mut trail, &value.span);
        }
        Some(Node::quoted(text, &written.span.by(Some(&Arc::new(trail)))))
    }

    fn as_text<'n>(&mut self, value: &'n Node, path: &Path) -> Option<&'n str> {
        let (found, help) = match &value.kind {
            Kind::Scalar { text, .. } => return Some(text),
            Kind::Tagged(tag, _) => (
                format!("a `{}`", tag.name()),
                "a placeholder takes a value that is written out; use `!join [text, !var NAME]` for any other",
            ),
            Kind::Null => (
                "empty".to_owned(),
                "give it a value, or put the entry under an `if`",
            ),
            Kind::List(_) | Kind::Map(_) => (value.describe().to_owned(), "name one of its parts"),
        };
        let message = format!(
            "`{}` cannot fill a placeholder, because it is {found}",
            path.written
        );
        self.fail(&value.span, message, help)
    }

    /// A value fills its own part of a reference, and can never add a part.
    fn within_reference(
        &mut self,
        text: &str,
        part: Part,
        path: &Path,
        at: &Span,
    ) -> Option<String> {
        let fits = |c: char| is_word_char(c) || (part == Part::Stack && "./".contains(c));
        if part == Part::Quoted {
            let quoted = serde_json::Value::from(text).to_string();
            Some(quoted[1..quoted.len() - 1].to_owned())
        } else if text.chars().all(fits) {
            Some(text.to_owned())
        } else {
            let message = format!(
                "`{}` is not a plain name, so it cannot stand there in a `!ref`",
                path.written
            );
            let help = "put the label in brackets, as in `TYPE[\"LABEL-${each.key}\"].ATTRIBUTE`, or pass a whole `!ref` as the input";
            self.fail(at, message, help)
        }
    }
}

/// Where each placeholder stands, if the pieces are a reference.
fn parts(pieces: &[Piece]) -> Vec<Part> {
    let (mut parts, mut is_quoted, mut is_escaped) = (Vec::new(), false, false);
    for piece in pieces {
        let Piece::Text(text) = piece else {
            parts.push(if is_quoted { Part::Quoted } else { Part::Word });
            continue;
        };
        for c in text.chars() {
            match c {
                '"' if !is_escaped => is_quoted = !is_quoted,
                ':' if !is_quoted && !parts.contains(&Part::Quoted) => parts.fill(Part::Stack),
                _ => {}
            }
            is_escaped = c == '\\' && !is_escaped;
        }
    }
    parts
}
