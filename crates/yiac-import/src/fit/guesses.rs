//! The values that are worth trying at one place in a module's inputs.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_config::Shape;

use super::Member;
use super::distance::Miss;
use super::functions::number;
use super::inputs::{BLANK, Place};
use crate::values::{children, document, fields, is_document, items, text_of};

/// What the code that reads a place fails to give.
pub struct Clues<'a> {
    pub misses: Vec<&'a Miss>,
    /// The words of that code, among which are its constants.
    pub words: BTreeSet<&'a str>,
    pub members: &'a [&'a Member<'a>],
}

impl Clues<'_> {
    pub fn values(&self, place: &Place) -> Vec<Value> {
        let wanted = || self.misses.iter().map(|it| &it.wanted);
        let mut all: Vec<Value> = match place.shape {
            Shape::Bool => vec![true.into(), false.into()],
            Shape::Number => self.numbers(),
            Shape::Text => self.texts(place),
            Shape::List(item) => {
                let lists = wanted().map(|it| {
                    if it.is_array() {
                        it.clone()
                    } else {
                        vec![it.clone()].into()
                    }
                });
                lists
                    .filter(|it| children(it).all(|it| is_of(it, item)))
                    .collect()
            }
            Shape::Map(item) => {
                let maps =
                    wanted().filter(|it| it.is_object() && children(it).all(|it| is_of(it, item)));
                maps.cloned()
                    .chain([Value::Object(Default::default())])
                    .collect()
            }
            Shape::Any => wanted().filter(|it| !it.is_null()).cloned().collect(),
            _ => Vec::new(),
        };
        let mut seen = BTreeSet::new();
        all.retain(|it| seen.insert(it.to_string()));
        all
    }

    /// The wanted numbers, also in the units that the code converts from, and zero, which often means "off".
    fn numbers(&self) -> Vec<Value> {
        let wanted = self
            .misses
            .iter()
            .filter_map(|it| text_of(&it.wanted)?.parse::<f64>().ok());
        let factors = self.words.iter().filter_map(|it| it.parse::<u32>().ok());
        let factors = Vec::from_iter(factors.filter(|it| *it > 1).map(f64::from));
        let in_units = |value: f64| {
            let whole = factors
                .iter()
                .map(move |factor| value / factor)
                .filter(|it| it.fract() == 0.0);
            std::iter::once(value).chain(whole)
        };
        wanted.flat_map(in_units).chain([0.0]).map(number).collect()
    }

    fn texts(&self, place: &Place) -> Vec<Value> {
        let wanted = self.misses.iter().filter_map(|it| text_of(&it.wanted));
        let mut all = self.fragments();
        all.extend(wanted);
        // Azure's IDs hold their parents'.
        if place
            .names()
            .next_back()
            .is_some_and(|it| it.ends_with("_id"))
        {
            let id = self.members[0].object.values["id"]
                .as_str()
                .unwrap_or_default();
            all.extend(
                id.match_indices('/')
                    .skip(1)
                    .map(|(at, _)| id[..at].to_owned()),
            );
        }
        all.extend(self.misses.iter().filter_map(|it| without_own_part(it)));
        // The code may translate a word of its own, as from `all` to `-1`.
        all.extend(
            self.words
                .iter()
                .filter_map(|it| it.strip_prefix('"'))
                .map(str::to_owned),
        );
        all.into_iter().map(Value::from).collect()
    }

    /// What must stand in place of the blank, in each text that the code builds around one.
    pub fn fragments(&self) -> Vec<String> {
        let fragment = |miss: &&Miss| {
            let (before, after) = miss.got.as_str()?.split_once(BLANK)?;
            let wanted = miss.wanted.as_str()?;
            let is_secret = self
                .members
                .iter()
                .any(|it| it.object.secrets.has_part(wanted));
            let inner = wanted.strip_prefix(before)?.strip_suffix(after)?;
            (!inner.is_empty() && (inner == wanted || !is_secret)).then(|| inner.to_owned())
        };
        self.misses.iter().filter_map(fragment).collect()
    }
}

fn is_of(value: &Value, shape: &Shape) -> bool {
    match shape {
        Shape::Text => value.is_string() && !is_document(value),
        Shape::Number => value.is_number(),
        Shape::Bool => value.is_boolean(),
        Shape::Any => !value.is_null(),
        Shape::List(item) => value.is_array() && children(value).all(|it| is_of(it, item)),
        _ => false,
    }
}

/// A wanted document less the items that the module adds by itself, such as a statement of a policy.
fn without_own_part(miss: &Miss) -> Option<String> {
    let (got, wanted) = (
        document(miss.got.as_str()?)?,
        document(miss.wanted.as_str()?)?,
    );
    let rest = fields(&wanted).map(|(name, value)| {
        let is_own = |item: &Value| {
            let mut own = items(&got[name]).iter();
            own.any(|it| it == item || (it["Sid"].is_string() && it["Sid"] == item["Sid"]))
        };
        match value {
            Value::Array(all) => (
                name.clone(),
                all.iter().filter(|it| !is_own(it)).cloned().collect(),
            ),
            other => (name.clone(), other.clone()),
        }
    });
    wanted
        .is_object()
        .then(|| Value::from_iter(rest).to_string())
}
