//! The one redaction step. `docs/redaction.md` states its rules.
//!
//! A *known* secret is hidden wherever a copy appears. A *guess*, from a name or a form, is hidden only where it stands.

pub(crate) mod classify;
mod clear;
pub(crate) mod document;
mod embedded;
mod finder;
mod guess;
mod mask;
mod plain;
mod secrets;
mod sort;
mod state;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use serde_json::Value;

pub(crate) use self::classify::SECRET_EXPORT;
use self::classify::{Context, Marks, NULL, Val};
use self::clear::ClearText;
use self::finder::Finder;
pub(crate) use self::mask::Side;
pub use self::secrets::Secrets;
pub(crate) use self::secrets::UPSTREAM_LABEL;
pub(crate) use self::state::attributes as state_attributes;
pub use self::state::{instance_attribute, marks as state_marks, state_attribute};
use crate::Safe;

pub const HIDDEN: &str = "(sensitive)";
/// Stands in an old value for a secret that the new value lacks.
const HIDDEN_OLD: &str = "(sensitive, old)";

/// Stands for a part of a marked value that is no known secret, but that nothing accounts for.
const UNEXPLAINED: &str = "(sensitive: may be made from a secret)";

/// Hides the secrets of one stack. `Secrets::redactor` makes it.
#[derive(Default)]
pub struct Redactor {
    known: Finder,
    /// Those of the known secrets that were given as secrets, and their parts.
    declared: BTreeSet<String>,
    /// The marked values that are more than a secret, such as a container's definition with a password in it.
    documents: Finder,
    /// The leaves of documents that nothing accounts for. They are among the known secrets, to be safe.
    unexplained: BTreeSet<String>,
    guessed: BTreeSet<String>,
    /// Finds known secrets, documents and guesses. Only a message needs it.
    everything: OnceLock<Finder>,
    clear: ClearText,
    has_code: bool,
    ordinary_exports: BTreeSet<String>,
}

impl Redactor {
    /// A message, such as the engine's or a gate's. It may quote any value anywhere, so copies of guesses go too.
    pub fn text(&self, text: &str) -> Safe {
        let everything = self.everything.get_or_init(|| {
            let all = self
                .known
                .secrets()
                .iter()
                .chain(self.documents.secrets())
                .chain(&self.guessed);
            Finder::new(all.cloned().collect())
        });
        Safe(replace(
            text,
            everything
                .find(text)
                .chain(embedded::embedded(text))
                .collect(),
            |_| HIDDEN,
        ))
    }

    /// Only an instance's key can come from a value. The rest of an address is code, and must stay readable.
    pub fn address(&self, address: &str) -> Safe {
        let (code, key) = address.split_at(address.find('[').unwrap_or(address.len()));
        Safe(code.to_owned() + &self.name(key))
    }

    /// A path or a key, which is no `name = value`.
    pub(crate) fn name(&self, text: &str) -> Safe {
        let secrets = self
            .known
            .find(text)
            .filter(|at| !self.clear.states(&text[at.clone()]));
        Safe(replace(text, secrets.collect(), |_| HIDDEN))
    }

    /// A string value that does not come from the code, such as an ID.
    pub(crate) fn string(&self, text: &str) -> Safe {
        Safe(
            self.mask(
                Some(Side {
                    text,
                    is_marked: false,
                }),
                None,
            )
            .0
            .unwrap_or_default(),
        )
    }

    /// Whether a known secret is anywhere in a value.
    pub fn finds_secret(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.known.is_in(text) || self.documents.is_in(text),
            Value::Number(number) => self.hides_number(&number.to_string()),
            Value::Array(items) => items.iter().any(|item| self.finds_secret(item)),
            Value::Object(fields) => fields.values().any(|field| self.finds_secret(field)),
            Value::Null | Value::Bool(_) => false,
        }
    }

    /// Whether a value may have been made from a secret: it holds one, or it appears nowhere unmarked.
    pub fn may_be_secret(&self, value: &Value) -> bool {
        match value {
            Value::String(text) if text.is_empty() => false,
            Value::String(text) => {
                self.finds_secret(value)
                    || !(self.clear.unmarked.contains(text) || self.guessed.contains(text))
            }
            Value::Number(number) => {
                let digits = number.to_string();
                self.known.has(&digits) || !self.clear.unmarked.contains(&digits)
            }
            Value::Array(items) => items.iter().any(|item| self.may_be_secret(item)),
            Value::Object(fields) => fields.values().any(|field| self.may_be_secret(field)),
            Value::Null | Value::Bool(_) => false,
        }
    }

    /// Classifies an output's value. One that is marked only as a precaution is judged by what it holds.
    pub(crate) fn output<'a>(&self, name: &str, value: &'a Value, sensitive: &'a Value) -> Val<'a> {
        match classify::output(name, value, sensitive) {
            // The attribute that it exports ends its name, after an escaped dot.
            Val::Export(_) if self.ordinary_exports.contains(name) => {
                self.export(name.rsplit("__2e").next().unwrap_or_default(), value)
            }
            classified => classified,
        }
    }

    fn export<'a>(&self, name: &str, value: &'a Value) -> Val<'a> {
        match value {
            _ if !self.may_be_secret(value) => {
                classify::data(value, Marks::of(&NULL), Context::of_name(name, value))
            }
            Value::Object(fields) => Val::Map(
                fields
                    .iter()
                    .map(|(name, field)| (name.as_str(), self.export(name, field)))
                    .collect(),
            ),
            _ => Val::Export(value),
        }
    }

    /// A value with each marked part hidden whole.
    pub(crate) fn json(&self, value: &Val) -> Value {
        match value {
            Val::Unknown => Value::Null,
            Val::Marked(_) | Val::Guessed(_) | Val::Export(_) => HIDDEN.into(),
            Val::Scalar(Value::String(text)) if self.documents.is_in(text) => HIDDEN.into(),
            Val::Scalar(Value::String(text)) => self.string(text).0.into(),
            Val::Scalar(Value::Number(number)) if self.hides_number(&number.to_string()) => {
                HIDDEN.into()
            }
            Val::Scalar(plain) | Val::Fixed(plain) => (*plain).clone(),
            Val::List(items) => items.iter().map(|item| self.json(item)).collect(),
            Val::Map(fields) => fields
                .iter()
                .map(|(key, field)| (self.key(key), self.json(field)))
                .collect(),
        }
    }

    /// Whether a leaf of a marked value is known to be ordinary. With no code to ask, it need only look so.
    fn accounts_for(&self, leaf: &str) -> bool {
        self.clear.covers(leaf) || (!self.has_code && plain::is_plain_text(leaf))
    }

    pub(crate) fn is_stated(&self, text: &str) -> bool {
        self.clear.states(text)
    }

    /// A number of up to three digits is too common to be taken for a copy.
    fn hides_number(&self, digits: &str) -> bool {
        digits.len() > 3 && self.known.has(digits)
    }

    /// A secret that happens to be a common word, such as `password`, must not rename the plan's own keys.
    fn key(&self, key: &str) -> String {
        let is_schema_word = key.len() < 24
            && key
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        if is_schema_word {
            key.to_owned()
        } else {
            self.name(key).0
        }
    }
}

/// Whether nothing is left of a redacted text.
pub(crate) fn is_hidden(text: &str) -> bool {
    [HIDDEN, HIDDEN_OLD, UNEXPLAINED].contains(&text)
}

/// Puts one placeholder where each run of touching `ranges` was.
fn replace(
    text: &str,
    ranges: Vec<Range<usize>>,
    placeholder: impl Fn(Range<usize>) -> &'static str,
) -> String {
    let (mut replaced, mut reached) = (String::new(), 0);
    for range in runs(ranges) {
        replaced.extend([&text[reached..range.start], placeholder(range.clone())]);
        reached = range.end;
    }
    replaced + &text[reached..]
}

/// Joins the ranges that touch, and puts them in order.
fn runs(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    ranges
}

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
