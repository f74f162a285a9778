//! Lowers `LABEL[*]`, which stands for all the entries that a `for_each` or an `if` made.

use std::collections::BTreeMap;

use yiac_config::{Data, Link, Loop, Node, Shape, Span};

use super::Lower;
use crate::address::reference::Reference;
use crate::address::{Class, Key};

const EVERY: &str = "[*]";
/// How many entries the `LABEL[*]`s of one stack may name in all. A loop that reads a loop multiplies them.
const MAX_NAMED: usize = 100_000;

/// A stack's loops: for each one's type and label, where it is written and the labels of its entries.
#[derive(Default)]
pub struct Loops(BTreeMap<Key, (Span, Vec<String>)>);

impl Loops {
    pub fn new(written: Vec<Loop>) -> Self {
        let mut loops = BTreeMap::new();
        for it in written {
            let (class, kind) = Class::split(&it.heading);
            let (kind, name) = (kind.to_owned(), it.label);
            // Two entries may share a label if only one's `if` is true.
            let slot = loops.entry(Key { class, kind, name });
            slot.or_insert((it.span, Vec::new())).1.extend(it.labels);
        }
        Self(loops)
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.0.contains_key(key)
    }

    /// What to write in place of `key`, if that is a loop's label or an entry that its loop or its `if` did not make.
    pub fn advice(&self, key: &Key) -> Option<String> {
        let (span, labels) = self.0.get(key)?;
        let label = &key.name;
        Some(match labels.first() {
            Some(first) => format!(
                "{span} is a loop, so write one of its entries, such as `{first}`, or `{label}{EVERY}` for all"
            ),
            None => format!(
                "{span} makes no entry here; give this entry the same `if`, or write `{label}{EVERY}` for a list that may be empty"
            ),
        })
    }
}

/// What each `LABEL[*]` of a stack stood for.
#[derive(Default)]
pub struct Spreads {
    /// By its text and its place in its file.
    texts: BTreeMap<(String, usize), Vec<String>>,
    total: usize,
}

impl Spreads {
    pub fn of(&self, written: &Node) -> Option<&Vec<String>> {
        self.texts
            .get(&(written.text()?.to_owned(), written.span.bytes().start))
    }
}

/// Splits `[STACK:]TYPE.LABEL[*]REST`. `None` if the text does not start so.
pub fn split(written: &Node) -> Option<(Reference, &str)> {
    let (entry, rest) = written.key().split_once(EVERY)?;
    let reference = Reference::parse(entry)?;
    (reference.path.is_empty() && reference.key.kind != "output").then_some((reference, rest))
}

impl Lower<'_> {
    /// The entries behind `key`. An ordinary entry is a loop of one.
    fn members(&mut self, stack: usize, key: &Key, at: &Span) -> Option<Vec<Key>> {
        let Some((_, labels)) = self.scope.entries[stack].loops.0.get(key) else {
            return Some(vec![key.clone()]);
        };
        if self.spreads.total > MAX_NAMED {
            return None;
        }
        self.spreads.total += labels.len();
        if self.spreads.total > MAX_NAMED {
            let message = format!("with `{EVERY}`, this stack names more than {MAX_NAMED} entries");
            return self.fail(
                at,
                message,
                "in a loop, name one entry, as in `LABEL-${each.key}`",
            );
        }
        let member = |name: &String| Key {
            name: name.clone(),
            ..key.clone()
        };
        Some(labels.iter().map(member).collect())
    }

    fn note_spread(&mut self, written: &Node, texts: Vec<String>) {
        let place = (written.key().to_owned(), written.span.bytes().start);
        self.spreads.texts.insert(place, texts);
    }

    /// One reference for each entry that `written` names: itself, unless it has a `LABEL[*]`.
    pub fn spread(&mut self, written: &Node) -> Option<Vec<Node>> {
        let Some((reference, rest)) = split(written) else {
            return Some(vec![written.clone()]);
        };
        let named = reference.stack.as_ref();
        let stack = named.map_or(Some(self.stack), |name| {
            self.stack_named(name, &written.span)
        })?;
        if !self.scope.entries[stack].loops.contains(&reference.key) {
            self.locate(&reference, &written.span)?;
        }
        let prefix = named.map(|name| format!("{name}:")).unwrap_or_default();
        let members = self
            .members(stack, &reference.key, &written.span)?
            .into_iter();
        let texts: Vec<_> = members.map(|key| format!("{prefix}{key}{rest}")).collect();
        let references = texts
            .iter()
            .map(|text| Node::quoted(text, &written.span))
            .collect();
        self.note_spread(written, texts);
        Some(references)
    }

    pub(super) fn loop_reference(&mut self, written: &Node, shape: &Shape) -> Option<Data> {
        if matches!(
            shape,
            Shape::Text | Shape::Number | Shape::Bool | Shape::Map(_) | Shape::Object(_)
        ) {
            let message = format!(
                "`{EVERY}` gives a list, but the field is {}",
                shape.describe().0
            );
            return self.fail(
                &written.span,
                message,
                "name one entry, as `TYPE.LABEL-KEY.ATTRIBUTE`",
            );
        }
        let references = self.spread(written)?;
        let values = references.iter().map(|it| self.reference(it));
        values.collect::<Option<_>>().map(Data::List)
    }

    /// The values for one item of a list of names.
    pub(super) fn names(&mut self, link: &Link, written: &Node) -> Option<Vec<Data>> {
        let Some(name) = written.key().strip_suffix(EVERY) else {
            return self.name(link, written).map(|one| vec![one]);
        };
        let (stack, key) = self.find_named(link, name, &written.span, |entries, key| {
            entries.loops.contains(key) || entries.all.contains_key(key)
        })?;
        let members = self.members(stack, &key, &written.span)?;
        let prefix = name.strip_suffix(&key.name).unwrap_or_default();
        let texts = members.iter().map(|it| format!("{prefix}{}", it.name));
        self.note_spread(written, texts.collect());
        let read = |key| self.read_named(link, stack, key, &written.span);
        members.into_iter().map(read).collect()
    }
}
