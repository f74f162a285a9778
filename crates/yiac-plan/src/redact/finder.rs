//! Finds copies of secrets in a text, also where they are encoded or in another case.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

/// A shorter secret is found only as it is, and as a word of its own, or it would blot out everything.
pub const DISTINCT_LENGTH: usize = 6;
/// A shorter secret is found only where it is the whole value.
const WORD_LENGTH: usize = 3;

const URL_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

#[derive(Default)]
pub struct Finder {
    secrets: BTreeSet<String>,
    forms: Option<AhoCorasick>,
}

impl Finder {
    pub fn new(secrets: BTreeSet<String>) -> Self {
        let forms: BTreeSet<_> = secrets.iter().flat_map(|secret| forms(secret)).collect();
        let mut builder = AhoCorasick::builder();
        // The default for few patterns is a table, with kilobytes for each byte of a secret.
        builder
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .ascii_case_insensitive(true);
        let forms =
            (!forms.is_empty()).then(|| builder.build(&forms).expect("secrets fit in memory"));
        Self { secrets, forms }
    }

    pub fn secrets(&self) -> &BTreeSet<String> {
        &self.secrets
    }

    /// Whether `text` is one of the secrets.
    pub fn has(&self, text: &str) -> bool {
        self.secrets.contains(text)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.has(text) || self.find(text).next().is_some()
    }

    /// Where each copy is. Copies may overlap.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let stands_alone = move |at: &Range<usize>| {
            self.has(&text[at.clone()])
                && !text[..at.start].ends_with(is_word)
                && !text[at.end..].starts_with(is_word)
        };
        let found = self
            .forms
            .iter()
            .flat_map(move |forms| forms.find_overlapping_iter(text));
        found
            .map(|found| found.range())
            .filter(move |at| at.len() >= DISTINCT_LENGTH || stands_alone(at))
    }
}

/// The ways in which a secret may be written.
fn forms(secret: &str) -> Vec<String> {
    if secret.len() < DISTINCT_LENGTH {
        return Vec::from_iter((secret.len() >= WORD_LENGTH).then(|| secret.to_owned()));
    }
    let escape = |text: &str| {
        let quoted = Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let in_json = escape(secret);
    // The engine's `jsonencode` also escapes what is special in HTML.
    let in_engine_json = in_json
        .replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026");
    let in_url = utf8_percent_encode(secret, URL_ESCAPED).to_string();
    // A document may be a string in another one, and so be escaped twice.
    let mut all = vec![
        escape(&in_json),
        escape(&in_engine_json),
        in_json,
        in_engine_json,
    ];
    all.extend([
        secret.to_owned(),
        in_url.replace("%20", "+"),
        in_url,
        BASE64_STANDARD.encode(secret),
    ]);
    all.extend(
        (0..3)
            .map(|offset| base64_core(secret, offset))
            .filter(|core| core.len() >= 8),
    );
    all
}

/// The base64 characters that depend on `secret` alone, when it starts `offset` bytes into a group of three.
fn base64_core(secret: &str, offset: usize) -> String {
    let encoded = BASE64_STANDARD_NO_PAD.encode(" ".repeat(offset) + secret);
    encoded[(offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6].to_owned()
}
