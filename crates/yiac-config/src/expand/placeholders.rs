//! Parses the `NAME.PATH` of `!var`, and the `${NAME.PATH}` placeholders of `!sub` and `!ref`.

use crate::{Diagnostic, Kind, Node, Span, Tag};

/// A variable's name, and the keys or indexes that lead into its value.
#[derive(Debug, PartialEq)]
pub(super) struct Path<'a> {
    pub written: &'a str,
    pub name: &'a str,
    pub steps: Vec<&'a str>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Placeholder(Path<'a>),
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Splits the word that starts `text` from the rest.
fn word(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c| !is_word_char(c)).unwrap_or(text.len());
    (end > 0).then(|| text.split_at(end))
}

impl<'a> Path<'a> {
    /// Parses `a.b[0]["c.d"]`.
    fn parse(text: &'a str) -> Option<Self> {
        let written = text.trim();
        let (name, mut rest) = word(written)?;
        let mut steps = Vec::new();
        while !rest.is_empty() {
            let (step, after) = if let Some(after) = rest.strip_prefix('.') {
                word(after)?
            } else if let Some(after) = rest.strip_prefix("[\"") {
                after.split_once("\"]")?
            } else {
                let index = rest.strip_prefix('[')?.split_once(']');
                index.filter(|(index, _)| index.parse::<usize>().is_ok())?
            };
            steps.push(step);
            rest = after;
        }
        Some(Self {
            written,
            name,
            steps,
        })
    }

    /// Reads what follows `!var`.
    pub fn of(written: &'a Node) -> Result<Self, Diagnostic> {
        written.text().and_then(Self::parse).ok_or_else(|| {
            let help = "write `!var NAME`, `!var NAME.KEY` or `!var NAME[0]`; for text with variables in it, use `!sub`";
            Diagnostic::new(&written.span, "this is not the name of a variable", help)
        })
    }
}

/// Reads what follows `!sub` or `!ref`.
pub(super) fn pieces(written: &Node) -> Result<Vec<Piece<'_>>, Diagnostic> {
    let Some(mut rest) = written.text() else {
        let message = format!("`!sub` takes text, but this is {}", written.describe());
        let help = "write `!sub \"text-${NAME}\"`";
        return Err(Diagnostic::new(&written.span, message, help));
    };
    let mut pieces = Vec::new();
    while let Some((before, after)) = rest.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            pieces.extend([Piece::Text(before), Piece::Text("${")]);
            rest = after;
            continue;
        }
        let closed = after.split_once('}');
        let Some((path, after)) =
            closed.and_then(|(inside, after)| Some((Path::parse(inside)?, after)))
        else {
            let help =
                "write `${NAME}` or `${NAME.KEY}`; for the characters `${` themselves, write `$${`";
            let message = "a placeholder here does not hold the name of a variable";
            return Err(Diagnostic::new(&written.span, message, help));
        };
        pieces.extend([Piece::Text(before), Piece::Placeholder(path)]);
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    Ok(pieces)
}

/// The inputs or variables that `node` reads, each with where it does so.
pub fn mentions<'a>(node: &'a Node, errors: &mut Vec<Diagnostic>) -> Vec<(&'a str, &'a Span)> {
    let mut found = Vec::new();
    node.visit(&mut |node| {
        let read = match &node.kind {
            Kind::Tagged(Tag::Var, inner) => Path::of(inner).map(|it| vec![Piece::Placeholder(it)]),
            Kind::Tagged(Tag::Sub, inner) => pieces(inner),
            Kind::Tagged(Tag::Ref, inner) if inner.text().is_some() => pieces(inner),
            _ => return,
        };
        for piece in read.map_err(|error| errors.push(error)).unwrap_or_default() {
            if let Piece::Placeholder(Path { name, .. }) = piece
                && !super::vars::RESERVED.contains(&name)
            {
                found.push((name, &node.span));
            }
        }
    });
    found
}
