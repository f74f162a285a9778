//! The `vars` setting, layer by layer.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::MAX_CHAIN;
use super::placeholders::{is_word_char, mentions};
use crate::{Diagnostic, Node, Span};

/// The names that `yiac` gives values to.
pub(super) const RESERVED: [&str; 2] = ["each", "yiac"];

/// Each layer's variables, with where their names are written. Stacks share the layers, which may be large.
#[derive(Clone, Default)]
pub(crate) struct Vars(Vec<Arc<BTreeMap<String, (Span, Node)>>>);

impl Vars {
    pub fn push(&mut self, layer: &Node) {
        let pairs = layer.pairs().iter();
        let pairs =
            pairs.map(|(name, value)| (name.key().to_owned(), (name.span.clone(), value.clone())));
        self.0.push(Arc::new(pairs.collect()));
    }

    /// The last layer that has the variable gives its whole value.
    pub fn get(&self, name: &str) -> Option<&(Span, Node)> {
        self.0.iter().rev().find_map(|layer| layer.get(name))
    }

    /// The names that this adds or replaces over `below`, with where each is written.
    pub fn over(&self, below: &Self) -> Vec<(&str, &Span)> {
        let own = self
            .0
            .iter()
            .skip(below.0.len())
            .flat_map(|layer| layer.iter());
        own.map(|(name, (span, _))| (name.as_str(), span)).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|it| it.keys().map(String::as_str))
    }
}

pub(crate) fn check_variable_name(name: &Node) -> Option<Diagnostic> {
    let text = name.key();
    let help = if RESERVED.contains(&text) {
        "`each` and `yiac` are built in; choose another name"
    } else if text.is_empty() || !text.chars().all(is_word_char) {
        "use letters, digits, `_` and `-`"
    } else {
        return None;
    };
    let message = format!("`{text}` cannot name a variable or an input");
    Some(Diagnostic::new(&name.span, message, help))
}

/// The error for the first cycle that can be reached from `names`, whether or not a stack reads it.
pub(crate) fn find_cycle<'a>(
    names: impl IntoIterator<Item = &'a str>,
    value_of: &dyn Fn(&str) -> Option<&'a Node>,
) -> Option<Diagnostic> {
    let mut seen = HashSet::new();
    let mut names = names.into_iter();
    names.find_map(|name| follow(name, value_of, &mut Vec::new(), &mut seen))
}

fn follow<'a>(
    name: &'a str,
    value_of: &dyn Fn(&str) -> Option<&'a Node>,
    path: &mut Vec<&'a str>,
    seen: &mut HashSet<&'a str>,
) -> Option<Diagnostic> {
    // Expansion refuses a longer chain, with or without a cycle.
    if path.len() > MAX_CHAIN || !seen.insert(name) {
        return None;
    }
    let value = value_of(name)?;
    path.push(name);
    for (next, span) in mentions(value, &mut Vec::new()) {
        if let Some(start) = path.iter().position(|it| *it == next) {
            let cycle = path[start..].join(" needs ");
            let message = format!("variables form a cycle: {cycle} needs {next}");
            let help = "write one of them out; a variable cannot read the value that it replaces";
            return Some(Diagnostic::new(span, message, help));
        }
        if let Some(error) = follow(next, value_of, path, seen) {
            return Some(error);
        }
    }
    path.pop();
    None
}
