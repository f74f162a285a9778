//! Measures how far what a module would set is from what the cloud has.

use std::collections::BTreeSet;

use serde_json::Value;

use super::evaluate::UNKNOWN;
use crate::values::{children, document, fields, is_zero, items, text_of};

/// A wrong value costs more than one that is left out.
const WRONG: usize = 2;

/// A value that the module does not give yet.
pub struct Miss {
    pub got: Value,
    pub wanted: Value,
}

/// Notes the misses too, if it has a list for them.
#[derive(Default)]
pub struct Meter(pub Option<Vec<Miss>>);

impl Meter {
    /// `written` is the part of `actual` that is no default, so leaving out any other part costs nothing.
    pub fn distance(&mut self, got: &Value, actual: &Value, written: &Value) -> usize {
        if got == actual || (is_zero(got) && is_zero(actual)) {
            return 0;
        }
        if got.is_null() || *got == UNKNOWN {
            return self.missing(written);
        }
        let documents = got
            .as_str()
            .and_then(document)
            .zip(actual.as_str().and_then(document));
        let cost = match (got, actual, documents) {
            (.., Some((got, actual))) => self.distance(
                &with_lists(&got),
                &with_lists(&actual),
                &with_lists(&actual),
            ),
            (Value::Object(_), Value::Object(_) | Value::Null, _) => {
                let names = BTreeSet::from_iter(fields(got).chain(fields(written)).map(|it| it.0));
                names
                    .into_iter()
                    .map(|it| self.distance(&got[it], &actual[it], &written[it]))
                    .sum()
            }
            (Value::Array(got), Value::Array(_) | Value::Null, _) => {
                self.lists(got, items(actual), written)
            }
            _ if text_of(got).is_some() && text_of(got) == text_of(actual) => 0,
            _ => self.missing(written).max(WRONG),
        };
        if cost > 0 {
            self.note(got, actual);
        }
        cost
    }

    fn lists(&mut self, got: &[Value], actual: &[Value], written: &Value) -> usize {
        let written = |at: usize| match (&actual[at], items(written).len() == actual.len()) {
            (_, true) => &written[at],
            (Value::Object(_), false) => &written[usize::MAX],
            (plain, false) => plain,
        };
        let partners = pair(got.len(), actual.len(), |from, to| {
            Meter::default().distance(&got[from], &actual[to], written(to))
        });
        let mut cost = 0;
        for (to, partner) in partners.iter().enumerate() {
            cost += match partner {
                Some(from) => self.distance(&got[*from], &actual[to], written(to)),
                None => self.missing(written(to)).max(1),
            };
        }
        cost + WRONG * WRONG * got.len().saturating_sub(actual.len())
    }

    /// The cost of leaving a value out: one for each part of it, so that giving any part is a gain.
    pub fn missing(&mut self, written: &Value) -> usize {
        if written.is_null() {
            return 0;
        }
        self.note(&Value::Null, written);
        let inner = written
            .as_str()
            .and_then(document)
            .map(|it| with_lists(&it));
        let parts = children(written).chain(&inner);
        1 + parts.map(|it| self.missing(it)).sum::<usize>()
    }

    fn note(&mut self, got: &Value, wanted: &Value) {
        if let Some(misses) = &mut self.0 {
            misses.push(Miss {
                got: got.clone(),
                wanted: wanted.clone(),
            });
        }
    }
}

/// A document in which each field is a list, since a policy means the same by `x` and `[x]`.
fn with_lists(value: &Value) -> Value {
    let listed = |field: &Value| match field {
        Value::Array(_) | Value::Null => with_lists(field),
        one => vec![with_lists(one)].into(),
    };
    match value {
        Value::Object(all) => all
            .iter()
            .filter(|it| *it.1 != "")
            .map(|(name, it)| (name.clone(), listed(it)))
            .collect(),
        Value::Array(all) => all.iter().map(with_lists).collect(),
        other => other.clone(),
    }
}

/// For each of `targets` things, which of `sources` things stands for it. Equal ones pair first, and then the nearest.
pub fn pair(
    sources: usize,
    targets: usize,
    cost: impl Fn(usize, usize) -> usize,
) -> Vec<Option<usize>> {
    if (sources, targets) == (1, 1) {
        return vec![Some(0)];
    }
    let (mut partners, mut free) = (vec![None; targets], Vec::from_iter(0..sources));
    let mut others = Vec::new();
    for (to, partner) in partners.iter_mut().enumerate() {
        let is_equal = |&from: &usize| {
            let cost = cost(from, to);
            others.push((cost, from, to));
            cost == 0
        };
        *partner = free.iter().position(is_equal).map(|at| free.remove(at));
    }
    others.sort_unstable();
    for (_, from, to) in others {
        if let Some(at) = free
            .iter()
            .position(|&it| it == from)
            .filter(|_| partners[to].is_none())
        {
            partners[to] = Some(free.remove(at));
        }
    }
    partners
}
