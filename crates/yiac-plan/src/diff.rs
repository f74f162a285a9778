//! Finds the attributes that differ between two classified values.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::redact::classify::{NULL, Val};
use crate::redact::document::{leaves, text_of};
use crate::redact::{Side, is_hidden};
use crate::{Attribute, Redactor, Safe, Sensitivity, Shown};

/// Longer lists are compared by position, since aligning them takes time by the square.
const MAX_ALIGNED: usize = 2000;

pub struct Differ<'a> {
    pub redactor: &'a Redactor,
    /// The paths that force a replacement, as the engine gives them.
    pub forcing: &'a [Value],
    pub detail: Detail,
    pub found: Vec<Attribute>,
}

/// Which differences between nothing and an empty value are worth a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// For an object that goes: its empty old values say nothing.
    SkipsEmpty,
    /// An empty list or map in place of nothing says nothing.
    Usual,
    /// For an update that would otherwise show no difference.
    Every,
}

/// Extends `path` as HCL would.
pub fn extend(path: &str, step: &Value) -> String {
    match step.as_str().filter(|key| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
    }) {
        Some(key) if path.is_empty() => key.to_owned(),
        Some(key) => format!("{path}.{key}"),
        None => format!("{path}[{step}]"),
    }
}

impl Differ<'_> {
    pub fn compare(&mut self, before: &Val, after: &Val, steps: &mut Vec<Value>) {
        let absent = &Val::Scalar(&NULL);
        let mut descend =
            |this: &mut Self, step: Value, before: Option<&Val>, after: Option<&Val>| {
                steps.push(step);
                this.compare(before.unwrap_or(absent), after.unwrap_or(absent), steps);
                steps.pop();
            };
        let found = self.found.len();
        match (before, after) {
            _ if before == after => return,
            (Val::Scalar(old), _)
                if self.detail == Detail::SkipsEmpty && after == absent && *old == "" =>
            {
                return;
            }
            (Val::Map(old), Val::Map(new)) => {
                for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                    descend(self, (*key).into(), old.get(key), new.get(key));
                }
            }
            (Val::List(old), Val::List(new)) => {
                for (old_at, new_at) in align(old, new) {
                    descend(
                        self,
                        new_at.or(old_at).into(),
                        old_at.map(|at| &old[at]),
                        new_at.map(|at| &new[at]),
                    );
                }
            }
            (Val::Map(old), _) if after == absent => old
                .iter()
                .for_each(|(key, it)| descend(self, (*key).into(), Some(it), None)),
            (_, Val::Map(new)) if before == absent => new
                .iter()
                .for_each(|(key, it)| descend(self, (*key).into(), None, Some(it))),
            (Val::List(old), _) if after == absent => old
                .iter()
                .enumerate()
                .for_each(|(at, it)| descend(self, at.into(), Some(it), None)),
            (_, Val::List(new)) if before == absent => new
                .iter()
                .enumerate()
                .for_each(|(at, it)| descend(self, at.into(), None, Some(it))),
            _ => {}
        }
        let is_collection =
            |value: &Val| matches!(value, Val::List(_) | Val::Map(_)) || value == absent;
        // An empty block in a list is something; an empty list in place of nothing is not.
        let is_item = steps.last().is_some_and(Value::is_number);
        let is_news = is_item
            || self.detail == Detail::Every
            || !(is_collection(before) && is_collection(after));
        let has_parts = matches!(
            (before, after),
            (Val::Map(_), Val::Map(_)) | (Val::List(_), Val::List(_))
        );
        if self.found.len() == found && is_news && !has_parts {
            self.leaf(before, after, steps);
        }
    }

    fn leaf(&mut self, before: &Val, after: &Val, steps: &[Value]) {
        let is_marked = |value: &Val| matches!(value, Val::Marked(_) | Val::Export(_));
        let is_same = *after != Val::Unknown && before.raw() == after.raw();
        let sensitivity = match (is_same, is_marked(before), is_marked(after)) {
            (false, ..) => None,
            (true, false, true) => Some(Sensitivity::Gained),
            (true, true, false) => Some(Sensitivity::Lost),
            (true, ..) => return,
        };
        let (before, after) = if is_same {
            (Shown::Sensitive, Shown::Sensitive)
        } else {
            self.show(before, after)
        };
        let mut forcing = self.forcing.iter().filter_map(Value::as_array);
        self.found.push(Attribute {
            path: self.redactor.name(
                &steps
                    .iter()
                    .fold(String::new(), |path, step| extend(&path, step)),
            ),
            before,
            after,
            forces_replacement: !is_same
                && forcing.any(|path| path.iter().zip(steps).all(|(a, b)| a == b)),
            sensitivity,
            is_volatile: false,
        });
    }

    fn show(&self, before: &Val, after: &Val) -> (Shown, Shown) {
        let text = |value: &Val| match value {
            Val::Marked(value) | Val::Scalar(value @ Value::String(_)) => Some(text_of(value)),
            _ => None,
        };
        let (old, new) = (text(before), text(after));
        let (was_marked, is_marked) = (
            matches!(before, Val::Marked(_)),
            matches!(after, Val::Marked(_)),
        );
        // What replaces a secret, or is replaced by one, may be its other version with no mark.
        let is_suspect =
            |new: &str| was_marked && leaves(new).len() == 1 && !self.redactor.is_stated(new);
        let (shown_old, shown_new) = self.redactor.mask(
            old.as_deref().map(|text| Side {
                text,
                is_marked: was_marked || is_marked,
            }),
            new.as_deref().map(|text| Side {
                text,
                is_marked: is_marked || is_suspect(text),
            }),
        );
        let shown = |value: &Val, masked: Option<String>| match (value, masked) {
            (_, Some(text)) if is_hidden(&text) => Shown::Sensitive,
            (_, Some(text)) => Shown::Text(Safe(text)),
            (Val::Unknown, _) => Shown::Unknown,
            (Val::Scalar(Value::Null), _) => Shown::Absent,
            _ if was_marked || is_marked => Shown::Sensitive,
            _ => match self.redactor.json(value) {
                Value::String(_) => Shown::Sensitive,
                literal => Shown::Literal(Safe(literal.to_string())),
            },
        };
        (shown(before, shown_old), shown(after, shown_new))
    }
}

/// Pairs the items that differ, so that one insertion does not read as a change to all that follow it.
fn align(old: &[Val], new: &[Val]) -> Vec<(Option<usize>, Option<usize>)> {
    let hashes = |items: &[Val]| -> Vec<u64> {
        let hash = |item: &Val| {
            let mut hasher = DefaultHasher::new();
            item.hash(&mut hasher);
            hasher.finish()
        };
        items.iter().map(hash).collect()
    };
    let stretches = match old.len().max(new.len()) > MAX_ALIGNED {
        true => vec![(DiffTag::Replace, 0..old.len(), 0..new.len())],
        false => capture_diff_slices(Algorithm::Myers, &hashes(old), &hashes(new))
            .iter()
            .map(|op| op.as_tag_tuple())
            .collect(),
    };
    let pairs = stretches.into_iter().flat_map(|(_, mut old, mut new)| {
        std::iter::from_fn(move || {
            Some((old.next(), new.next())).filter(|pair| *pair != (None, None))
        })
    });
    pairs.collect()
}
