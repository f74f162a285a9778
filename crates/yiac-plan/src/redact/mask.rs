//! Shows the old and the new value of an attribute, less their secrets.
//!
//! In a value that the engine marks, a leaf shows only if something accounts for it, since it may be made from a secret.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::document::{Position, Role, in_lines, leaves, rewrite};
use super::guess::{embedded, is_plain_key, is_plain_word, is_version};
use super::{HIDDEN, HIDDEN_OLD, Redactor, replace};

/// How much an old leaf must share with the start or the end of the new one, to be taken for the same kind of value.
const SHARED_LENGTH: usize = 4;

/// One side of a change to an attribute.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub text: &'a str,
    pub is_marked: bool,
}

struct Mask<'a> {
    redactor: &'a Redactor,
    /// Whether the value was made from a secret.
    is_tainted: bool,
    age: Age<'a>,
}

enum Age<'a> {
    /// The code gives this value, so a leaf that the code states may show even though a secret equals it.
    New {
        shows_stated: bool,
    },
    Old(&'a Successor),
}

/// What the new value says about the old one, whose code is gone.
#[derive(Default)]
struct Successor {
    /// The new value's leaves, each with its hidden parts.
    hidden: HashMap<String, Vec<Range<usize>>>,
    /// The leaves that show whole, by label.
    shown: HashMap<String, Vec<String>>,
    /// The labels of the leaves that do not.
    secret_labels: HashSet<String>,
    /// All its leaves in a row. `None` if there is no new value.
    text: Option<String>,
}

impl Redactor {
    /// Both sides of a change, redacted.
    pub(crate) fn mask(&self, old: Option<Side>, new: Option<Side>) -> (Option<String>, Option<String>) {
        let new_mask = new.and_then(|new| self.mask_for_new(new));
        let shown_new = new.map(|new| new_mask.as_ref().map_or(HIDDEN.into(), |mask| mask.apply(new.text)));
        let shown_old = old.map(|old| {
            if self.known.has(old.text) || (old.is_marked && !self.documents.has(old.text)) {
                return HIDDEN.into();
            }
            let successor = new.zip(new_mask.as_ref()).map(|(new, mask)| mask.successor(new.text)).unwrap_or_default();
            Mask { redactor: self, is_tainted: self.documents.is_in(old.text), age: Age::Old(&successor) }
                .apply(old.text)
        });
        (shown_old, shown_new)
    }

    /// `None` if all of it is secret.
    fn mask_for_new(&self, new: Side) -> Option<Mask<'_>> {
        let is_tainted = self.documents.is_in(new.text);
        let is_secret = if new.is_marked {
            !self.documents.has(new.text)
        } else {
            self.known.has(new.text) && !self.clear.states(new.text)
        };
        // If every secret in a marked value is stated in the code, then one of them is the reason for the mark.
        let is_unstated = |at: Range<usize>| !self.clear.states(&new.text[at]);
        let shows_stated = !is_tainted || self.known.find(new.text).any(is_unstated);
        (!is_secret).then_some(Mask { redactor: self, is_tainted, age: Age::New { shows_stated } })
    }
}

impl Mask<'_> {
    fn apply(&self, text: &str) -> String {
        rewrite(text, &mut |text, position| self.edit(text, position)).unwrap_or_else(|| text.to_owned())
    }

    fn edit(&self, text: &str, position: &Position) -> Option<String> {
        let mut hidden = if position.role == Role::Guessed { vec![0..text.len()] } else { embedded(text) };
        let mut secrets: Vec<_> = self.redactor.known.find(text).collect();
        if hidden.is_empty() && secrets.is_empty() && !self.is_tainted {
            return None;
        }
        secrets.sort_by_key(|at| at.start);
        let mut judged = HashSet::new();
        for (leaf, position) in in_lines(text, position) {
            let first = secrets.partition_point(|at| at.start < leaf.start);
            let inside = secrets[first..].iter().take_while(|at| at.start < leaf.end).filter(|at| at.end <= leaf.end);
            let own: Vec<_> = inside.map(|at| at.start - leaf.start..at.end - leaf.start).collect();
            let shifted = |at: &Range<usize>| at.start + leaf.start..at.end + leaf.start;
            judged.extend(own.iter().map(shifted));
            hidden.extend(self.hidden_in(&text[leaf.clone()], &position, own).iter().map(shifted));
        }
        hidden.extend(secrets.into_iter().filter(|at| !judged.contains(at)));
        (!hidden.is_empty()).then(|| replace(text, hidden, |part| self.placeholder(part)))
    }

    /// A secret that the new value lacks reads differently, so that the diff shows where a secret changes.
    fn placeholder(&self, hidden: &str) -> &'static str {
        match self.age {
            Age::Old(Successor { text: Some(new), .. }) if !new.contains(hidden) => HIDDEN_OLD,
            _ => HIDDEN,
        }
    }

    /// The parts of one leaf to hide, given where the known `secrets` are in it.
    fn hidden_in(&self, leaf: &str, position: &Position, mut secrets: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let Redactor { clear, declared, .. } = self.redactor;
        match self.age {
            Age::Old(successor) => {
                if let Some(same) = successor.hidden.get(leaf) {
                    return same.clone();
                }
            }
            Age::New { shows_stated } => {
                let is_declared = self.is_tainted && secrets.iter().any(|at| declared.contains(&leaf[at.clone()]));
                if shows_stated && !secrets.is_empty() && !is_declared && clear.covers_keeping(leaf, &secrets) {
                    return Vec::new();
                }
            }
        }
        if !self.is_tainted || (secrets.is_empty() && self.is_ordinary(leaf, position)) {
            return secrets;
        }
        let (mut unexplained, mut reached) = (Vec::new(), 0);
        for next in secrets.iter().chain([&(leaf.len()..leaf.len())]) {
            if reached < next.start && !clear.covers(&leaf[reached..next.start]) {
                unexplained.push(reached..next.start);
            }
            reached = reached.max(next.end);
        }
        secrets.append(&mut unexplained);
        secrets
    }

    /// Whether a leaf of a marked value, with no known secret in it, may show.
    fn is_ordinary(&self, leaf: &str, position: &Position) -> bool {
        let is_name = matches!(position.role, Role::Key | Role::PairName) && is_plain_key(leaf);
        if is_name || ["true", "false", "null"].contains(&leaf) {
            return true;
        }
        let Age::Old(successor) = self.age else { return self.redactor.accounts_for(leaf) };
        if successor.secret_labels.contains(&position.label) {
            return false;
        }
        let is_plain = is_plain_word(leaf) || is_version(leaf);
        let replacements = successor.shown.get(&position.label).into_iter().flatten();
        let is_replaced = replacements.take(100).any(|new| is_plain || are_alike(leaf, new));
        is_replaced || (position.role == Role::Number && is_plain) || self.redactor.clear.covers(leaf)
    }

    fn successor(&self, text: &str) -> Successor {
        let (mut successor, mut all) = (Successor::default(), String::new());
        for leaf in leaves(text) {
            let mut secrets: Vec<_> = self.redactor.known.find(&leaf.text).collect();
            secrets.sort_by_key(|at| at.start);
            let hidden = self.hidden_in(&leaf.text, &leaf.position, secrets);
            if !hidden.is_empty() || leaf.position.role == Role::Guessed {
                successor.secret_labels.insert(leaf.position.label);
            } else if leaf.position.role != Role::Key {
                successor.shown.entry(leaf.position.label).or_default().push(leaf.text.clone());
            }
            all.extend([&leaf.text, "\n"]);
            successor.hidden.insert(leaf.text, hidden);
        }
        Successor { text: Some(all + text), ..successor }
    }
}

fn are_alike(old: &str, new: &str) -> bool {
    let shared_start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let shared_end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
    shared_start.max(shared_end) >= SHARED_LENGTH
}
