//! Shows the old and the new value of an attribute, less their secrets.
//!
//! In a value that the engine marks, a leaf shows only if something accounts for it, since it may be made from a secret.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::document::{Position, Role, in_lines, leaves, rewrite};
use super::embedded::embedded;
use super::plain::{is_plain_key, is_plain_text, is_plain_word, is_version};
use super::{HIDDEN, HIDDEN_OLD, Redactor, UNEXPLAINED, replace, runs};

/// How much an old leaf must share with the ends of a new one, to be taken for the same kind of value.
const SHARED_LENGTH: usize = 4;
/// How many new leaves with its label an old one is compared with.
const MAX_COMPARED: usize = 100;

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
    /// Each text that it hides. `None` if there is no new value.
    hidden_parts: Option<HashSet<String>>,
    /// Whether it is made from a secret too. If not, some old leaf was a secret, and nothing tells which.
    is_tainted: bool,
}

impl Redactor {
    /// Both sides of a change, redacted.
    pub(crate) fn mask(
        &self,
        old: Option<Side>,
        new: Option<Side>,
    ) -> (Option<String>, Option<String>) {
        let new_mask = new.and_then(|new| self.mask_for_new(new));
        let shown_new = new.map(|new| {
            new_mask
                .as_ref()
                .map_or(HIDDEN.into(), |mask| mask.apply(new.text))
        });
        let shown_old = old.map(|old| {
            if self.known.has(old.text) || (old.is_marked && !self.documents.has(old.text)) {
                return HIDDEN.into();
            }
            let successor = new
                .zip(new_mask.as_ref())
                .map(|(new, mask)| mask.successor(new.text))
                .unwrap_or_default();
            Mask {
                redactor: self,
                is_tainted: self.documents.is_in(old.text),
                age: Age::Old(&successor),
            }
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
        (!is_secret).then_some(Mask {
            redactor: self,
            is_tainted,
            age: Age::New { shows_stated },
        })
    }
}

impl Mask<'_> {
    fn apply(&self, text: &str) -> String {
        rewrite(text, &mut |text, position| self.edit(text, position))
            .unwrap_or_else(|| text.to_owned())
    }

    fn edit(&self, text: &str, position: &Position) -> Option<String> {
        let guessed = guessed(text, position);
        let hidden = self.hidden(text, position, &guessed);
        let placeholder = |at: Range<usize>| {
            let Redactor {
                known, unexplained, ..
            } = self.redactor;
            let is_guessed = guessed
                .iter()
                .any(|guess| guess.start < at.end && at.start < guess.end);
            match (&self.age, &text[at]) {
                // A secret that the new value lacks reads differently, so that the diff shows where a secret changes.
                (
                    Age::Old(Successor {
                        hidden_parts: Some(new),
                        ..
                    }),
                    part,
                ) if !new.contains(part) => HIDDEN_OLD,
                (_, part) if is_guessed || (known.is_in(part) && !unexplained.contains(part)) => {
                    HIDDEN
                }
                _ => UNEXPLAINED,
            }
        };
        (!hidden.is_empty()).then(|| replace(text, hidden, placeholder))
    }

    /// The parts to hide in a text that is not JSON.
    fn hidden(
        &self,
        text: &str,
        position: &Position,
        guessed: &[Range<usize>],
    ) -> Vec<Range<usize>> {
        let mut hidden = guessed.to_vec();
        let mut secrets: Vec<_> = self.redactor.known.find(text).collect();
        if hidden.is_empty() && secrets.is_empty() && !self.is_tainted {
            return hidden;
        }
        secrets.sort_by_key(|at| at.start);
        let mut judged = HashSet::new();
        for (leaf, position) in in_lines(text, position) {
            let first = secrets.partition_point(|at| at.start < leaf.start);
            let inside = secrets[first..]
                .iter()
                .take_while(|at| at.start < leaf.end)
                .filter(|at| at.end <= leaf.end);
            let own: Vec<_> = inside
                .map(|at| at.start - leaf.start..at.end - leaf.start)
                .collect();
            let shifted = |at: &Range<usize>| at.start + leaf.start..at.end + leaf.start;
            judged.extend(own.iter().map(shifted));
            hidden.extend(
                self.hidden_in(&text[leaf.clone()], &position, own)
                    .iter()
                    .map(shifted),
            );
        }
        hidden.extend(secrets.into_iter().filter(|at| !judged.contains(at)));
        runs(hidden)
    }

    /// The parts of one leaf to hide, given where the known `secrets` are in it.
    fn hidden_in(
        &self,
        leaf: &str,
        position: &Position,
        mut secrets: Vec<Range<usize>>,
    ) -> Vec<Range<usize>> {
        let Redactor {
            clear, declared, ..
        } = self.redactor;
        match self.age {
            Age::Old(successor) => {
                if let Some(same) = successor.hidden.get(leaf) {
                    return same.clone();
                }
            }
            Age::New { shows_stated } => {
                let is_declared = self.is_tainted
                    && secrets
                        .iter()
                        .any(|at| declared.contains(&leaf[at.clone()]));
                if shows_stated
                    && !secrets.is_empty()
                    && !is_declared
                    && clear.covers_keeping(leaf, &secrets)
                {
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
        let is_small_number = position.role == Role::Number && is_version(leaf);
        if is_name || is_small_number || ["true", "false", "null"].contains(&leaf) {
            return true;
        }
        let Age::Old(successor) = self.age else {
            return self.redactor.accounts_for(leaf);
        };
        if successor.secret_labels.contains(&position.label) {
            return false;
        }
        let replacements = successor
            .shown
            .get(&position.label)
            .filter(|_| successor.is_tainted)
            .into_iter()
            .flatten();
        replacements
            .take(MAX_COMPARED)
            .any(|new| is_earlier_version(leaf, new))
            || self.redactor.clear.covers(leaf)
    }

    fn successor(&self, text: &str) -> Successor {
        let mut parts = HashSet::new();
        rewrite(text, &mut |text, position| {
            parts.extend(
                self.hidden(text, position, &guessed(text, position))
                    .into_iter()
                    .map(|at| text[at].to_owned()),
            );
            None
        });
        let mut successor = Successor {
            hidden_parts: Some(parts),
            is_tainted: self.is_tainted,
            ..Successor::default()
        };
        for leaf in leaves(text) {
            let mut secrets: Vec<_> = self.redactor.known.find(&leaf.text).collect();
            secrets.sort_by_key(|at| at.start);
            let hidden = self.hidden_in(&leaf.text, &leaf.position, secrets);
            if !hidden.is_empty() || leaf.position.role == Role::Guessed {
                successor.secret_labels.insert(leaf.position.label);
            } else if leaf.position.role != Role::Key {
                successor
                    .shown
                    .entry(leaf.position.label)
                    .or_default()
                    .push(leaf.text.clone());
            }
            successor.hidden.insert(leaf.text, hidden);
        }
        successor
    }
}

fn guessed(text: &str, position: &Position) -> Vec<Range<usize>> {
    if position.role == Role::Guessed {
        Vec::from_iter(Some(0..text.len()))
    } else {
        embedded(text)
    }
}

/// Whether an old leaf differs from the new one only by what is unlikely to be a secret, such as an image's tag.
fn is_earlier_version(old: &str, new: &str) -> bool {
    let words = |text| -> Vec<&str> {
        str::split_inclusive(text, |c: char| !c.is_alphanumeric()).collect()
    };
    let (old, new) = (words(old), words(new));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (was, is) = (
        old[start..old.len() - end].concat(),
        new[start..new.len() - end].concat(),
    );
    let is_hash =
        |text: &str| text.len() == is.len() && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let has_frame = old.concat().len() - was.len() >= SHARED_LENGTH;
    let has_number = is.contains(|c: char| c.is_ascii_digit());
    is_plain_word(&was)
        || is_version(&was)
        || (has_frame && ((has_number && is_plain_text(&was)) || (is_hash(&was) && is_hash(&is))))
}
