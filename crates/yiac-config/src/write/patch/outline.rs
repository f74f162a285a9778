//! Where each value of a file starts and ends. Unlike nodes, parts follow no alias and no merge key.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};
use serde_json::Value;

use super::Step;

pub(super) struct Part {
    /// The bytes that its node has as its span. For a list or a map, they only open it.
    pub span: Range<usize>,
    pub end: usize,
    /// The key that it is the value of.
    pub key: Option<Key>,
    pub form: Form,
}

pub(super) struct Key {
    pub text: String,
    pub span: Range<usize>,
    pub after_colon: usize,
}

pub(super) enum Form {
    /// Nothing is written after its key.
    Blank,
    Scalar {
        text: String,
        style: Style,
    },
    List(Children),
    Map(Children),
    /// An alias, or a value that a tag works out.
    Computed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    Quoted,
    Block,
}

pub(super) struct Children {
    /// Whether they stand between brackets.
    pub is_flow: bool,
    pub parts: Vec<Part>,
}

type Events<'a> = dyn Iterator<Item = (Event<'a>, Range<usize>)> + 'a;

impl Part {
    /// A whole file, as a list of its documents. `None` if it does not parse.
    pub fn of_file(text: &str) -> Option<Self> {
        let events: Vec<_> = Parser::new_from_str(text).collect::<Result<_, _>>().ok()?;
        let mut events = events
            .into_iter()
            .map(|(event, at)| (event, at.byte_range().unwrap_or_default()));
        let (parts, _) = read_children(&mut events, text);
        let is_flow = false;
        Some(Self {
            span: 0..0,
            end: text.len(),
            key: None,
            form: Form::List(Children { is_flow, parts }),
        })
    }

    /// Where it starts, with its key if it has one.
    pub fn start(&self) -> usize {
        self.key.as_ref().map_or(&self.span, |key| &key.span).start
    }

    pub fn children(&self) -> &[Part] {
        match &self.form {
            Form::List(children) | Form::Map(children) => &children.parts,
            _ => &[],
        }
    }

    pub fn child(&self, step: &Step) -> Option<&Part> {
        match (step, &self.form) {
            (Step::Index(at), Form::List(items)) => items.parts.get(*at),
            (Step::Key(name), Form::Map(pairs)) => {
                let has_name = |it: &&Part| it.key.as_ref().is_some_and(|key| key.text == *name);
                pairs.parts.iter().find(has_name)
            }
            _ => None,
        }
    }

    pub fn at(&self, route: &[Step]) -> Option<&Part> {
        route.iter().try_fold(self, Part::child)
    }

    /// The steps to the first part that `is_wanted`, outermost first.
    pub fn route_to(&self, is_wanted: &dyn Fn(&Part) -> bool) -> Option<Vec<Step>> {
        self.children().iter().enumerate().find_map(|(at, child)| {
            let mut route = match is_wanted(child) {
                true => Vec::new(),
                false => child.route_to(is_wanted)?,
            };
            let key = child.key.as_ref().map(|key| Step::Key(key.text.clone()));
            route.insert(0, key.unwrap_or(Step::Index(at)));
            Some(route)
        })
    }

    pub fn is_literal(&self) -> bool {
        !matches!(self.form, Form::Computed) && self.children().iter().all(Self::is_literal)
    }

    /// What it says, with every scalar as text. `file` is the text that it was read from.
    pub fn content(&self, file: &str) -> Value {
        let children = self.children().iter();
        match &self.form {
            Form::Blank => Value::Null,
            Form::Scalar { text, style } => match (text.as_str(), style) {
                ("~" | "null" | "Null" | "NULL", Style::Plain) => Value::Null,
                _ => text.as_str().into(),
            },
            Form::Computed => file[self.span.start.min(self.end)..self.end].into(),
            Form::List(_) => children.map(|it| it.content(file)).collect(),
            Form::Map(_) => children
                .filter_map(|it| Some((it.key.as_ref()?.text.clone(), it.content(file))))
                .collect(),
        }
    }
}

/// The parts up to the end of a collection or of the file, and where the last event starts.
fn read_children(events: &mut Events, file: &str) -> (Vec<Part>, usize) {
    let mut parts = Vec::new();
    while let Some((event, span)) = events.next() {
        match event {
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return (parts, span.start),
            _ if event.is_node() => parts.push(read_part(&event, span, events, file)),
            _ => {}
        }
    }
    (parts, file.len())
}

fn read_part(event: &Event, span: Range<usize>, events: &mut Events, file: &str) -> Part {
    let (form, end) = match event {
        Event::Scalar { value, style, .. } => {
            let (style, end) = match style {
                ScalarStyle::Plain { .. } => (Style::Plain, span.end),
                ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                    let body = file[..span.end].trim_end_matches([' ', '\r', '\n']);
                    (Style::Block, body.len())
                }
                _ => (Style::Quoted, span.end),
            };
            let text = value.to_string();
            let is_unwritten = text.is_empty() || (text == "~" && &file[span.clone()] != "~");
            match style {
                Style::Plain if is_unwritten => (Form::Blank, end),
                _ => (Form::Scalar { text, style }, end),
            }
        }
        Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
            let (mut parts, closer) = read_children(events, file);
            let is_map = matches!(event, Event::MappingStart { .. });
            if is_map {
                parts = pair_up(parts, file);
            }
            let is_flow = *style == StructureStyle::Flow;
            // A pair in a flow list is a map with no brackets.
            let end = match is_flow && file[span.start..].starts_with(['[', '{']) {
                true => (closer + 1).min(file.len()),
                false => parts.last().map_or(span.end, |it| it.end),
            };
            let children = Children { is_flow, parts };
            match is_map {
                true => (Form::Map(children), end),
                false => (Form::List(children), end),
            }
        }
        _ => (Form::Computed, span.end),
    };
    let is_computed = event.tag().is_some_and(|tag| {
        !tag.is_yaml_core_schema() && !["!json", "!yaml"].contains(&&*tag.original())
    });
    Part {
        span,
        end,
        key: None,
        form: if is_computed { Form::Computed } else { form },
    }
}

/// Turns a map's keys and values, which alternate, into values that know their keys.
fn pair_up(parts: Vec<Part>, file: &str) -> Vec<Part> {
    let (mut parts, mut values) = (parts.into_iter(), Vec::new());
    while let (Some(key), Some(mut value)) = (parts.next(), parts.next()) {
        let rest = file[key.end..].trim_start_matches([' ', '\t']);
        let after_colon = file.len() - rest.strip_prefix(':').unwrap_or(rest).len();
        if matches!(value.form, Form::Blank) {
            value.end = after_colon;
        }
        let text = match key.form {
            Form::Scalar { text, .. } => text,
            _ => file[key.span.clone()].to_owned(),
        };
        value.key = Some(Key {
            text,
            span: key.span,
            after_colon,
        });
        values.push(value);
    }
    values
}
