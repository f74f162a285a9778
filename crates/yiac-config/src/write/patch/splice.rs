//! The three edits to a file's text. Each touches only the bytes of one part, and the caller checks the result.

use std::ops::Range;

use serde_json::Value;

use super::outline::{Children, Form, Part, Style};
use crate::write::scalar;
use crate::{Kind, Node, Span, one_line};

pub(super) fn written(value: &Value) -> String {
    let mut node = Node::from_json(value, &Span::file(""));
    node.visit_mut(&mut |node| {
        // An address or a version starts with a digit, but no reader takes it for a number.
        if let Kind::Scalar { text, plain } = &mut node.kind {
            *plain |= text.starts_with(|c: char| c.is_ascii_digit()) && text.split('.').count() > 2;
        }
    });
    one_line(&node)
}

fn with(file: &str, range: Range<usize>, new: &str) -> String {
    [&file[..range.start], new, &file[range.end..]].concat()
}

fn line_start(file: &str, at: usize) -> usize {
    file[..at].rfind('\n').map_or(0, |it| it + 1)
}

/// Where the line's break starts.
fn line_end(file: &str, at: usize) -> usize {
    file[at..]
        .find(['\r', '\n'])
        .map_or(file.len(), |it| at + it)
}

/// What stands before `at` on its line.
fn margin(file: &str, at: usize) -> &str {
    &file[line_start(file, at)..at]
}

fn line_break(file: &str) -> &'static str {
    if file.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Gives a part another value. Text keeps its quotes, or stays a block, where it can.
pub(super) fn replace(file: &str, part: &Part, value: &Value) -> Option<String> {
    let mut new = written(value);
    match &part.form {
        Form::Blank => return Some(with(file, part.end..part.end, &format!(" {new}"))),
        Form::Scalar { style, .. } => match style {
            Style::Block => return replace_block(file, part, value),
            Style::Quoted => {
                let quote = &file[part.span.start..=part.span.start];
                let needs_no_escape =
                    |text: &&str| new.trim_matches('"') == *text && !text.contains(quote);
                if let Some(text) = value.as_str().filter(needs_no_escape) {
                    new = format!("{quote}{text}{quote}");
                }
            }
            Style::Plain => {}
        },
        Form::List(Children { is_flow: true, .. }) if part.is_literal() => {}
        _ => return None,
    }
    Some(with(file, part.span.start..part.end, &new))
}

/// The span of a block scalar leaves out its header, after which a comment may stand.
fn replace_block(file: &str, part: &Part, value: &Value) -> Option<String> {
    let after_colon = part.key.as_ref()?.after_colon;
    let header = after_colon + file[after_colon..].find(['|', '>'])?;
    let header = header..header + file[header..].find(char::is_whitespace)?;
    let body = line_end(file, header.end)..line_end(file, part.end.max(header.end));
    let (new_header, lines) = match value.as_str().and_then(scalar::block) {
        Some((header, lines)) => (header.to_owned(), lines.collect()),
        None => (written(value), Vec::new()),
    };
    let indented = |line: &&str| {
        let indent = margin(file, part.span.start);
        let indent = if line.is_empty() { "" } else { indent };
        format!("{}{indent}{line}", line_break(file))
    };
    let new_body: String = lines.iter().map(indented).collect();
    Some(with(&with(file, body, &new_body), header, &new_header))
}

/// Makes `new`, an item or a `key: value`, the child of `parent` at `place`.
pub(super) fn insert(file: &str, parent: &Part, place: usize, new: &str) -> Option<String> {
    let (Form::List(children) | Form::Map(children)) = &parent.form else {
        return None;
    };
    let Some(neighbour) = children.parts.get(place.saturating_sub(1)) else {
        return Some(with(file, parent.end - 1..parent.end - 1, new));
    };
    let (start, end) = (neighbour.start(), neighbour.end);
    let (lead, line_break) = (margin(file, start), line_break(file));
    let after_line = line_end(file, end)..line_end(file, end);
    if !children.is_flow {
        let line = match parent.form {
            Form::List(_) => format!("{}- {new}", &lead[..lead.find('-')?]),
            _ => " ".repeat(margin(file, parent.span.start).chars().count()) + new,
        };
        let before_line = line_start(file, start)..line_start(file, start);
        return Some(match place {
            0 => with(file, before_line, &(line + line_break)),
            _ => with(file, after_line, &format!("{line_break}{line}")),
        });
    }
    let has_own_line = lead.trim().is_empty() && after_line.start < parent.end;
    let is_line_end = |rest: &str| rest.is_empty() || rest.starts_with('#');
    let rest = file[end..after_line.start].trim_start();
    Some(match (place, rest.strip_prefix(',')) {
        (0, _) if has_own_line => with(file, start..start, &format!("{new},{line_break}{lead}")),
        (0, _) => with(file, start..start, &format!("{new}, ")),
        (_, Some(rest)) if has_own_line && is_line_end(rest.trim_start()) => {
            with(file, after_line, &format!("{line_break}{lead}{new},"))
        }
        (_, None) if has_own_line && is_line_end(rest) => {
            let longer = with(file, after_line, &format!("{line_break}{lead}{new}"));
            with(&longer, end..end, ",")
        }
        _ => with(file, end..end, &format!(", {new}")),
    })
}

/// Removes a child of `parent`, and its line unless a comment or another value is on it.
pub(super) fn remove(file: &str, parent: &Part, child: &Part) -> Option<String> {
    let (Form::List(children) | Form::Map(children)) = &parent.form else {
        return None;
    };
    let is_list = matches!(parent.form, Form::List(_));
    let (mut start, mut end) = (child.start(), child.end);
    let skip_spaces = |at: usize| file.len() - file[at..].trim_start_matches([' ', '\t']).len();
    if !children.is_flow && is_list {
        start = file[..start].rfind('-')?;
    } else if children.is_flow && file[skip_spaces(end)..].starts_with(',') {
        end = skip_spaces(end) + 1;
    } else if children.is_flow
        && let Some(before) = file[..start].trim_end_matches(' ').strip_suffix(',')
    {
        return Some(with(file, before.len()..end, ""));
    }
    end = skip_spaces(end);
    let lead = margin(file, start);
    if end == line_end(file, end) && lead.trim().is_empty() {
        let above = &file[..line_start(file, start)];
        let above = above.strip_suffix('\n').unwrap_or(above);
        start = above.strip_suffix('\r').unwrap_or(above).len();
    } else if end == line_end(file, end) && !children.is_flow {
        // The pair stands on a list's dash, where the next one takes its place.
        end = file.len() - file[end..].trim_start().len();
    } else if end == line_end(file, end) {
        start = file[..start].trim_end_matches(' ').len();
    }
    let shorter = with(file, start..end, "");
    if children.is_flow || children.parts.len() > 1 {
        return Some(shorter);
    }
    let after_colon = parent.key.as_ref()?.after_colon;
    let empty = if is_list { " []" } else { " {}" };
    Some(with(&shorter, after_colon..after_colon, empty))
}
