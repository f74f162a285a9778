//! Changes one value in a YAML file, and keeps every other byte.
//!
//! Each edit is read back. One that changed anything else, or lost a comment, is refused.

mod outline;
mod splice;
#[cfg(test)]
mod tests;

use serde_json::Value;
use similar::{Algorithm, capture_diff_slices};

use self::outline::{Form, Part};
use crate::{Comments, Kind, MemoryTree, Node, Span, load_yaml};

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Key(String),
    Index(usize),
}

/// The place of a value that is written out in a file, or that could be. It stays valid while other values change.
#[derive(Debug, Clone)]
pub struct Slot {
    /// The value, or else the map that would hold it.
    pub span: Span,
    route: Vec<Step>,
}

impl PartialEq for Slot {
    fn eq(&self, other: &Self) -> bool {
        self.span.path() == other.span.path() && self.route == other.route
    }
}

impl Slot {
    /// Where `node` is written. `None` if a tag such as `!sub` made it.
    pub fn of(node: &Node) -> Option<Self> {
        Self::find(&node.span, &|part| {
            part.span == node.span.bytes()
                && matches!(
                    (&part.form, &node.kind),
                    (Form::Scalar { .. }, Kind::Scalar { .. })
                        | (Form::List(_), Kind::List(_))
                        | (Form::Map(_), Kind::Map(_))
                )
        })
    }

    /// The map of fields of the entry whose name is at `name`, as a key or under `name`.
    pub fn of_entry(name: &Span) -> Option<Self> {
        Self::find(name, &|part| {
            let own = part.child(&Step::Key("name".into()));
            let mut spans = part
                .key
                .iter()
                .map(|it| &it.span)
                .chain(own.map(|it| &it.span));
            spans.any(|it| *it == name.bytes())
        })
    }

    fn find(span: &Span, is_wanted: &dyn Fn(&Part) -> bool) -> Option<Self> {
        let route = Part::of_file(span.file_text())?.route_to(is_wanted)?;
        let span = span.clone();
        Some(Self { span, route })
    }

    /// The slot under `key` in this one.
    pub fn below(mut self, key: &str) -> Self {
        self.route.push(Step::Key(key.to_owned()));
        self
    }

    /// The nearest key above the value.
    pub fn key(&self) -> &str {
        let keys = self.route.iter().rev().find_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        });
        keys.unwrap_or_default()
    }

    /// The text of `file` with `value` in this slot, where null removes its key. `None` if that cannot be done safely.
    pub fn set(&self, file: &str, value: &Value) -> Option<String> {
        let outline = Part::of_file(file)?;
        let edited = edit(file, &outline, &self.route, value)?;
        let mut expected = outline.content(file);
        put(&mut expected, &self.route, value)?;
        let is_exact = Part::of_file(&edited)?.content(&edited) == expected;
        (is_exact && comments(&edited)? == comments(file)?).then_some(edited)
    }
}

fn edit(file: &str, outline: &Part, route: &[Step], value: &Value) -> Option<String> {
    let (last, above) = route.split_last()?;
    let parent = outline.at(above);
    match (outline.at(route), value) {
        (Some(part), Value::Null) if part.is_literal() => splice::remove(file, parent?, part),
        (_, Value::Null) => None,
        (Some(part), Value::Array(items)) if matches!(part.form, Form::List(_)) => {
            edit_list(file, part, route, items)
        }
        (Some(part), _) => splice::replace(file, part, value),
        (None, _) => {
            let Step::Key(key) = last else { return None };
            match parent.filter(|it| matches!(it.form, Form::Map(_))) {
                Some(map) => {
                    let pair = [&key.as_str().into(), value]
                        .map(splice::written)
                        .join(": ");
                    splice::insert(file, map, map.children().len(), &pair)
                }
                None => edit(file, outline, above, &serde_json::json!({ key: value })),
            }
        }
    }
}

/// Edits only the items that differ, from the last to the first.
fn edit_list(file: &str, list: &Part, route: &[Step], items: &[Value]) -> Option<String> {
    list.is_literal().then_some(())?;
    let old = list
        .children()
        .iter()
        .map(|it| it.content(file).to_string());
    let new = items.iter().map(|it| as_text(it).to_string());
    let mut file = file.to_owned();
    let runs = capture_diff_slices(Algorithm::Myers, &Vec::from_iter(old), &Vec::from_iter(new));
    for (tag, old, new) in runs.iter().rev().map(|it| it.as_tag_tuple()) {
        if tag == similar::DiffTag::Equal {
            continue;
        }
        let kept = old.len().min(new.len());
        for offset in (0..old.len().max(new.len())).rev() {
            let outline = Part::of_file(&file)?;
            let list = outline.at(route)?;
            let item = || list.children().get(old.start + offset);
            let value = || items.get(new.start + offset);
            file = if offset < kept {
                splice::replace(&file, item()?, value()?)
            } else if offset < old.len() {
                splice::remove(&file, list, item()?)
            } else {
                splice::insert(&file, list, old.end, &splice::written(value()?))
            }?;
        }
    }
    Some(file)
}

/// A value as `Part::content` gives it.
fn as_text(value: &Value) -> Value {
    match value {
        Value::Null | Value::String(_) => value.clone(),
        Value::Bool(_) | Value::Number(_) => value.to_string().into(),
        Value::Array(items) => items.iter().map(as_text).collect(),
        Value::Object(pairs) => pairs.iter().map(|(key, it)| (key, as_text(it))).collect(),
    }
}

/// Does to a file's content what `edit` should do to its text.
fn put(content: &mut Value, route: &[Step], value: &Value) -> Option<()> {
    let inner = match route {
        [] => {
            *content = as_text(value);
            return Some(());
        }
        [Step::Key(key)] if value.is_null() => {
            return content.as_object_mut()?.remove(key).map(drop);
        }
        [Step::Key(key), ..] if content.is_null() || content.is_object() => &mut content[key],
        [Step::Key(_), ..] => return None,
        [Step::Index(at), ..] => content.get_mut(*at)?,
    };
    put(inner, &route[1..], value)
}

/// A file's comments, in order. `None` if it does not load.
fn comments(file: &str) -> Option<String> {
    let tree = MemoryTree([(String::new(), file)].into());
    let documents = load_yaml(&tree, "", &mut Vec::new())?;
    Some(Comments::of("", file, &documents).rest())
}
