//! Lowers a name field, such as `vpc_name: main`, to an output of the entry that it names.

use yiac_config::{Data, Link, Node, Span, suggest};

use super::{Edge, Lower, MAX_SUGGESTIONS, environment};
use crate::address::{Class, Key};
use crate::entry::Entries;

impl Lower<'_> {
    pub(super) fn name(&mut self, link: &Link, written: &Node) -> Option<Data> {
        let (span, text) = (&written.span, written.key());
        if text.ends_with("[*]") {
            let message = "`[*]` gives a list, but this field takes one name";
            return self.fail(span, message, "name one entry, as `LABEL-KEY`");
        }
        let (stack, key) = self.find_named(link, text, span, |entries, key| {
            entries.all.contains_key(key)
        })?;
        self.read_named(link, stack, key, span)
    }

    pub(super) fn read_named(
        &mut self,
        link: &Link,
        stack: usize,
        key: Key,
        span: &Span,
    ) -> Option<Data> {
        let edge = Edge {
            stack,
            key,
            attribute: Some(link.output.clone()),
            by_name: true,
            span: span.clone(),
        };
        self.read(edge, &[])
    }

    /// Looks in this stack, then in the rest of its environment, and last reads the name as `STACK:NAME`.
    pub(super) fn find_named(
        &mut self,
        link: &Link,
        text: &str,
        span: &Span,
        holds: fn(&Entries, &Key) -> bool,
    ) -> Option<(usize, Key)> {
        let scope = self.scope;
        let matches = |stacks: std::ops::Range<usize>, name: &str| -> Vec<(usize, Key)> {
            let keys = link.module.iter().flat_map(|kind| {
                let typed = name
                    .strip_prefix(kind.as_str())
                    .and_then(|rest| rest.strip_prefix('.'));
                [Some(name), typed].into_iter().flatten().map(|name| Key {
                    class: Class::Module,
                    kind: kind.clone(),
                    name: name.to_owned(),
                })
            });
            let keys: Vec<_> = keys.collect();
            let held = |at: usize| {
                keys.iter()
                    .filter(move |key| holds(&scope.entries[at], key))
                    .map(move |key| (at, key.clone()))
            };
            stacks.flat_map(held).collect()
        };
        let (mut stacks, mut name) = (self.stack..self.stack + 1, text);
        let mut found = matches(stacks.clone(), name);
        if found.is_empty() {
            stacks = scope.below(environment(scope.ids[self.stack]));
            found = matches(stacks.clone(), name);
        }
        if let Some((stack, rest)) = text.split_once(':').filter(|_| found.is_empty()) {
            let stack = self.stack_named(stack, span)?;
            (stacks, name) = (stack..stack + 1, rest);
            found = matches(stacks.clone(), name);
        }
        let kinds = link.module.join(" or ");
        match &found[..] {
            [one] => Some(one.clone()),
            [] if scope.may_lack_stacks
                || stacks.clone().any(|at| scope.incomplete.contains(&at)) =>
            {
                None
            }
            [] if self.errors.len() >= MAX_SUGGESTIONS => self.fail(
                span,
                format!("no {kinds} is named `{name}`"),
                "check the name",
            ),
            [] => {
                let keys = link.module.iter().map(|kind| Key {
                    class: Class::Module,
                    kind: kind.clone(),
                    name: name.to_owned(),
                });
                let mut advice = keys.filter_map(|key| {
                    stacks
                        .clone()
                        .find_map(|at| scope.entries[at].loops.advice(&key))
                });
                if let Some(help) = advice.next() {
                    return self.fail(span, format!("no {kinds} is named `{name}`"), help);
                }
                let known = stacks.flat_map(|at| scope.entries[at].all.keys());
                let known = known
                    .filter(|key| key.class == Class::Module && link.module.contains(&key.kind));
                let help = suggest(name, known.map(|key| key.name.as_str()));
                self.fail(
                    span,
                    format!("no {kinds} is named `{name}`"),
                    format!("{help} (or give `{}` instead)", link.input),
                )
            }
            several => {
                let spelt = |(at, key): &(usize, Key)| {
                    format!(
                        "`{}:{}.{}`",
                        scope.ids[*at].rsplit('/').next().unwrap_or_default(),
                        key.kind,
                        key.name
                    )
                };
                let help = format!(
                    "write {}",
                    several.iter().map(spelt).collect::<Vec<_>>().join(" or ")
                );
                self.fail(
                    span,
                    format!("more than one {kinds} is named `{name}`"),
                    help,
                )
            }
        }
    }
}
