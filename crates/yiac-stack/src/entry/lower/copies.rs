//! Marks a provider's copy of a secret before a function reads it.
//!
//! The engine marks what is made from a marked value, but a provider's computed copy of one has no mark. Redaction
//! finds such a copy by its text, and a function would change that text.

use std::collections::BTreeSet;

use yiac_config::{Kind, Node, Shape, Tag, conform};

use super::{Edge, Lower, Uses};
use crate::address::reference::{PathStep, Reference, reach, traversal};
use crate::address::{Class, Key};
use crate::entry::block::OWN_KEYS;

/// The attributes that say which object an entry is.
const IDENTIFIERS: [&str; 3] = ["id", "arn", "name"];

/// Whether `value` has a node for which `test` holds.
fn holds(value: &Node, test: fn(&Node) -> bool) -> bool {
    let mut found = false;
    value.visit(&mut |node| found |= test(node));
    found
}

fn is_call(node: &Node) -> bool {
    matches!(node.kind, Kind::Tagged(Tag::Fn, _))
}

fn may_be_marked(node: &Node) -> bool {
    match &node.kind {
        Kind::Tagged(Tag::Secret, _) => true,
        Kind::Tagged(Tag::Fn, call) => call.get("sensitive").is_some(),
        // A test of a new object's ID would make the tested value unknown until the apply.
        Kind::Tagged(Tag::Ref, target) => !Reference::parse(target.key()).is_some_and(
            |it| matches!(&it.path[..], [PathStep::Name(name)] if IDENTIFIERS.contains(&name.as_str())),
        ),
        _ => false,
    }
}

/// The condition that `original` is marked, and that `value` holds its text.
fn repeats(value: &str, original: &str) -> String {
    let text = format!("jsonencode({original})");
    let contains = format!("strcontains(jsonencode({value}), trim({text}, \"\\\"\"))");
    // An argument of `try` may fail where it stands alone.
    format!("try(issensitive({text}) && nonsensitive(sensitive({contains})), false)")
}

impl Lower<'_> {
    /// `value`, which `edge` and `rest` lead to, marked if it repeats a marked value that its entry is given, or
    /// a `!secret` of an entry behind that one. A value from another stack is marked when it is read.
    pub(super) fn marked_if_copy(&self, value: String, edge: &Edge, rest: &[PathStep]) -> String {
        if edge.stack != self.stack || !self.marks_copies {
            return value;
        }
        let mut tests = self.copy_tests(&value, edge, rest).unwrap_or_default();
        if self.in_function {
            let secrets = self.secrets_behind(&edge.key);
            tests.extend(secrets.iter().map(|secret| repeats(&value, secret)));
        }
        if tests.is_empty() {
            return value;
        }
        // An index takes the marks of the one item that it picks, where a condition would take those of both results.
        format!(
            "[{value}, sensitive({value})][{} ? 1 : 0]",
            tests.join(" || ")
        )
    }

    /// The conditions under which `value` is a copy of what its entry is given.
    fn copy_tests(&self, value: &str, edge: &Edge, rest: &[PathStep]) -> Option<Vec<String>> {
        let (key, attribute) = (&edge.key, edge.attribute.as_deref()?);
        let is_mirror = key.kind == "terraform_data" && attribute == "output";
        (self.in_function || is_mirror).then_some(())?;
        let body = self.scope.entries[edge.stack].all.get(key)?.body();
        let argument = |name: &str| key.address() + &traversal(&[PathStep::Name(name.to_owned())]);
        if is_mirror {
            // A function's result may be a list or a map, whose parts redaction does not know either.
            let input = body.get("input").filter(|it| holds(it, may_be_marked))?;
            (self.in_function || holds(input, is_call)).then_some(())?;
            let original = reach(argument("input"), rest);
            return Some(vec![format!("issensitive(jsonencode({original}))")]);
        }
        let is_module = key.class == Class::Module;
        if !is_module && body.get(attribute).is_some() {
            return None;
        }
        let mut originals = BTreeSet::new();
        for (name, given) in body.pairs() {
            if name.key() != "name" && OWN_KEYS.contains(&name.key()) {
                continue;
            }
            given.visit(&mut |node| {
                if !matches!(node.kind, Kind::Tagged(..)) || !holds(node, may_be_marked) {
                    return;
                }
                // Only a resource's whole argument can be read back, with the marks that these tests gave it.
                originals.insert(match !is_module && std::ptr::eq(node, given) {
                    true => argument(name.key()),
                    false => self.lowered_again(node).0,
                });
            });
        }
        Some(originals.iter().map(|it| repeats(value, it)).collect())
    }

    /// The expressions for the `!secret`s of every entry that `reader` reads, however indirectly. Other marked values
    /// are left out: while one of them is unknown, a test for it would make the tested value unknown too.
    fn secrets_behind(&self, reader: &Key) -> BTreeSet<String> {
        let mut secrets = BTreeSet::new();
        let mut seen = BTreeSet::from([reader.clone()]);
        let mut pending = vec![reader.clone()];
        while let Some(key) = pending.pop() {
            let Some(entry) = self.scope.entries[self.stack].all.get(&key) else {
                continue;
            };
            entry.body().visit(&mut |node| match node.kind {
                Kind::Tagged(Tag::Secret, _) if key != *reader => {
                    secrets.insert(self.lowered_again(node).0);
                }
                Kind::Tagged(Tag::Ref, _) => {
                    for edge in self.lowered_again(node).1.edges {
                        if edge.stack == self.stack && seen.insert(edge.key.clone()) {
                            pending.push(edge.key);
                        }
                    }
                }
                _ => {}
            });
        }
        secrets
    }

    /// The expression for a part of another entry, and what it uses. That entry reports the part's errors.
    fn lowered_again(&self, node: &Node) -> (String, Uses) {
        let mut lower = Lower::new(self.scope, self.stack);
        lower.marks_copies = false;
        let code = conform(node, &Shape::Json, "", &mut lower).to_hcl();
        (code, lower.uses)
    }
}
