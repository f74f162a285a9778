//! Sorts the marked values into secrets, which are hidden whole, and documents, which only hold some.

use std::collections::BTreeSet;

use super::clear::ClearText;
use super::document::{Leaf, Role, leaves, structure};
use super::finder::{DISTINCT_LENGTH, Finder};
use super::plain::is_plain_word;
use super::secrets::{Replacement, guesses};
use super::{Redactor, Secrets};

/// A line of a longer secret is a secret too, from this length.
const LINE_LENGTH: usize = 16;

/// How many old leaves are tried for each new one. Any other stays hidden in its document, and only its copies are missed.
const MAX_CANDIDATES: usize = 200;

impl Secrets {
    pub fn redactor(&self) -> Redactor {
        let declared: BTreeSet<_> = self.given.union(&self.variables).cloned().collect();
        let mut redactor = Redactor {
            guessed: self.guessed.clone(),
            has_code: !self.code.is_empty(),
            ordinary_exports: self.ordinary_exports.clone(),
            ..Redactor::default()
        };
        if declared.is_empty() && self.marked.is_empty() {
            redactor.clear.unmarked = self.unmarked.clone();
            return redactor;
        }
        redactor.clear = self.stated();
        redactor.declared = declared
            .iter()
            .flat_map(|secret| with_parts(secret))
            .collect();

        // A marked value that holds another one is a document.
        let mut candidates: BTreeSet<_> = self
            .marked
            .iter()
            .filter(|it| !self.identifiers.contains(*it))
            .cloned()
            .collect();
        // Without the code, nothing would tell the other leaves of a provider's secret document from ordinary ones.
        let named = self
            .marked
            .iter()
            .filter(|_| redactor.has_code)
            .flat_map(|text| guesses(text));
        let named: BTreeSet<_> = named
            .filter(|guess| guess.len() >= DISTINCT_LENGTH)
            .collect();
        let all = Finder::new(
            candidates
                .iter()
                .chain(&named)
                .chain(&redactor.declared)
                .cloned()
                .collect(),
        );
        let holds_another = |text: &str| all.find(text).any(|at| at.len() < text.trim().len());
        let mut documents: BTreeSet<_> = candidates
            .extract_if(.., |text| !declared.contains(text) && holds_another(text))
            .collect();

        // The value that a document replaces is one too, though its own secrets may be known to nobody any more.
        let mut old_documents = BTreeSet::new();
        for Replacement {
            old,
            new,
            is_new_marked,
        } in &self.replacements
        {
            let is_document = documents.contains(new)
                || (!is_new_marked && candidates.contains(old) && leaves(new).len() > 1);
            if is_document && old != new && !declared.contains(old) {
                old_documents.insert(old.clone());
            }
        }
        let mut known = redactor.declared.clone();
        let parts = candidates
            .difference(&old_documents)
            .flat_map(|secret| with_parts(secret));
        known.extend(
            parts
                .filter(|part| !self.identifiers.contains(part))
                .chain(named),
        );

        let present = Finder::new(known.clone());
        known.extend(
            self.replacements
                .iter()
                .flat_map(|it| replaced_secrets(it, &present, &redactor.clear)),
        );
        redactor.known = Finder::new(known.clone());
        let is_clear = |text: &&String| {
            !redactor.known.is_in(text)
                && !documents.contains(*text)
                && !old_documents.contains(*text)
        };
        redactor.clear.unmarked = self.unmarked.iter().filter(is_clear).cloned().collect();

        // A leaf that nothing accounts for may be made from a secret.
        let unexplained = documents
            .difference(&old_documents)
            .flat_map(|document| leaves(document));
        let unexplained = unexplained.filter(is_distinct).map(|leaf| leaf.text);
        let unexplained =
            unexplained.filter(|text| !redactor.known.is_in(text) && !redactor.accounts_for(text));
        redactor.unexplained = unexplained.collect();
        known.extend(redactor.unexplained.iter().cloned());
        redactor.known = Finder::new(known);
        redactor
            .guessed
            .extend(self.marked.iter().flat_map(|text| guesses(text)));
        documents.append(&mut old_documents);
        // An item of an old list or map may hold a secret that nobody knows any more, so its copy counts as marked.
        let is_unexplained = |text: &&String| {
            text.len() >= DISTINCT_LENGTH
                && !redactor.clear.covers(text)
                && !redactor.known.has(text)
        };
        documents.extend(self.copies.iter().filter(is_unexplained).cloned());
        redactor.documents = Finder::new(documents);
        redactor
    }

    /// What the code states, less the one place where it gives a sensitive variable its value.
    fn stated(&self) -> ClearText {
        let mut code = self.code.clone();
        for secret in self
            .variables
            .difference(&self.given)
            .flat_map(|secret| with_parts(secret))
        {
            let quoted = serde_json::Value::from(secret).to_string();
            if let Some(file) = code.iter_mut().find(|file| file.contains(&quoted)) {
                *file = file.replacen(&quoted, "", 1);
            }
        }
        let mut clear = ClearText::default();
        code.iter().for_each(|file| clear.add_code(file));
        self.literals
            .iter()
            .for_each(|literal| clear.add_literal(literal));
        clear
    }
}

/// Whether a leaf of a secret document would stand out elsewhere. A word such as `admin` must stay readable.
fn is_distinct(leaf: &Leaf) -> bool {
    match leaf.position.role {
        Role::Guessed => true,
        Role::Key | Role::PairName => false,
        Role::Value | Role::Number => {
            leaf.text.len() >= DISTINCT_LENGTH && !is_plain_word(&leaf.text)
        }
    }
}

/// A secret, and the parts of it that may be used alone.
fn with_parts(secret: &str) -> Vec<String> {
    if ["", "true", "false", "[]", "{}"].contains(&secret.trim()) {
        return Vec::new();
    }
    let lines = secret
        .lines()
        .map(str::trim)
        .filter(|line| line.len() >= LINE_LENGTH && !line.contains(' '));
    let mut all: Vec<_> = lines
        .chain([secret, secret.trim()])
        .map(str::to_owned)
        .collect();
    all.extend(
        guesses(secret)
            .into_iter()
            .filter(|guess| guess.len() >= DISTINCT_LENGTH),
    );
    if structure(secret).is_some() {
        all.extend(
            leaves(secret)
                .into_iter()
                .filter(is_distinct)
                .map(|leaf| leaf.text),
        );
    }
    all
}

/// The old secrets of a changed value: what stood where the new value has a known secret.
fn replaced_secrets(replacement: &Replacement, known: &Finder, clear: &ClearText) -> Vec<String> {
    if !known.is_in(&replacement.new) {
        return Vec::new();
    }
    let (old_leaves, new_leaves) = (leaves(&replacement.old), leaves(&replacement.new));
    let kept: BTreeSet<_> = new_leaves.iter().map(|leaf| &leaf.text).collect();
    let replaced = old_leaves
        .iter()
        .filter(|old| old.position.role != Role::Key && !kept.contains(&old.text));
    let replaced: BTreeSet<_> = replaced
        .map(|old| (old.position.label.as_str(), old.text.as_str()))
        .collect();

    // Each place where the new value has a secret, as its label and the text before and after.
    let mut places = BTreeSet::new();
    for new in new_leaves
        .iter()
        .filter(|leaf| replacement.is_new_marked || !clear.states(&leaf.text))
    {
        let Some(start) = known.find(&new.text).map(|at| at.start).min() else {
            continue;
        };
        let end = known
            .find(&new.text)
            .map(|at| at.end)
            .max()
            .unwrap_or(start);
        places.insert((
            new.position.label.as_str(),
            &new.text[..start],
            &new.text[end..],
        ));
    }
    // Among the lines of a script, only the text around a secret tells which line it replaces.
    if old_leaves.len() > 1 {
        places.remove(&("", "", ""));
    }
    let mut found = Vec::new();
    for (label, prefix, suffix) in places {
        let same_place = replaced
            .range((label, prefix)..)
            .take(MAX_CANDIDATES)
            .take_while(|(other, _)| *other == label);
        let middles = same_place
            .map_while(|(_, old)| old.strip_prefix(prefix))
            .filter_map(|rest| rest.strip_suffix(suffix));
        found.extend(
            middles
                .filter(|middle| middle.len() >= DISTINCT_LENGTH)
                .map(str::to_owned),
        );
    }
    found
}
