//! Expands a resources file: makes an entry for each key of `for_each`, and drops those whose `if` is false.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Expander, Site};
use crate::trail::Trail;
use crate::{Kind, Node, Span, boolean, holds_entries, is_for_anchors};

/// How many keys the loops of one stack may have in all.
const MAX_LOOP_KEYS: usize = 10_000;

/// An entry that has `for_each` or `if`, and the labels of the entries that it made, in the order of their keys.
#[derive(Debug)]
pub struct Loop {
    /// The type, as its file writes it.
    pub heading: String,
    pub label: String,
    pub span: Span,
    pub labels: Vec<String>,
}

/// An entry, with its key if its section is a map.
type Entry = (Option<Node>, Node);

impl Expander<'_> {
    /// Expands one document in place. What has errors is left out, and the answer is then `None`.
    pub fn document(&mut self, document: &mut Node) -> Option<()> {
        let is_blueprints = self
            .used
            .is_some_and(|it| it.blueprint.holds(&document.span));
        let site = Site {
            is_entry: true,
            each: None,
            trail: self.blueprint_trail().filter(|_| is_blueprints),
        };
        let Kind::Map(sections) = &mut document.kind else {
            return Some(());
        };
        sections.retain(|(heading, _)| !is_for_anchors(heading.key()));
        let mut result = self.fill_keys(sections, &site);
        if result.is_none() {
            sections.clear();
        }
        for (heading, section) in sections {
            if holds_entries(heading.key()) && matches!(section.kind, Kind::Map(_) | Kind::List(_))
            {
                result = self.section(heading.key(), section, &site).and(result);
            } else if self.fill(section, &site, 1).is_none() {
                (section.kind, result) = (Kind::Null, None);
            }
        }
        result
    }

    fn section(&mut self, heading: &str, section: &mut Node, site: &Site) -> Option<()> {
        let is_list = matches!(section.kind, Kind::List(_));
        let written: Vec<Entry> = match std::mem::replace(&mut section.kind, Kind::Null) {
            Kind::List(bodies) => bodies.into_iter().map(|body| (None, body)).collect(),
            Kind::Map(mut pairs) => {
                self.fill_keys(&mut pairs, site)?;
                pairs
                    .into_iter()
                    .map(|(key, body)| (Some(key), body))
                    .collect()
            }
            _ => Vec::new(),
        };
        let (mut made, mut result) = (Vec::with_capacity(written.len()), Some(()));
        for entry in written {
            match self.entry(heading, entry, site) {
                Some(entries) => made.extend(entries),
                None => result = None,
            }
        }
        let made = made.into_iter();
        section.kind = match is_list {
            true => Kind::List(made.map(|(_, body)| body).collect()),
            false => Kind::Map(made.filter_map(|(key, body)| Some((key?, body))).collect()),
        };
        result
    }

    /// The ordinary entries that one written entry stands for.
    fn entry(&mut self, heading: &str, (key, mut body): Entry, site: &Site) -> Option<Vec<Entry>> {
        let over = remove(&mut body, "for_each");
        let is_conditional = body.pairs().iter().any(|(name, _)| name.key() == "if");
        if over.is_none() && !is_conditional {
            return Some(vec![(key, self.body(body, site)?)]);
        }
        let label = key.as_ref().or(body.get("name"));
        let label = label.filter(|it| it.text().is_some()).cloned();
        let made = match over {
            Some(over) => self.copies(&(key, body), label.as_ref(), over, site)?,
            None => Vec::from_iter(self.if_wanted(body, site)?.map(|body| (key, body))),
        };
        let labels = made
            .iter()
            .filter_map(|(key, body)| key.as_ref().or(body.get("name")));
        self.loops.extend(label.map(|label| Loop {
            heading: heading.to_owned(),
            label: label.key().to_owned(),
            span: label.span,
            labels: labels.map(|it| it.key().to_owned()).collect(),
        }));
        Some(made)
    }

    /// One entry for each key. An entry of a list whose `name` is a tag has no `label`, and names its own copies.
    fn copies(
        &mut self,
        (key, body): &Entry,
        label: Option<&Node>,
        over: Node,
        site: &Site,
    ) -> Option<Vec<Entry>> {
        let at = over.span.by(site.trail.as_ref());
        let items = self.loop_items(over, site)?;
        let was_within_limit = self.loop_keys <= MAX_LOOP_KEYS;
        self.loop_keys += items.len();
        if self.loop_keys > MAX_LOOP_KEYS {
            was_within_limit.then_some(())?;
            let message = format!("the loops of this stack have more than {MAX_LOOP_KEYS} keys");
            return self.fail(&at, message, "split the stack");
        }
        self.add(body.measure().0.saturating_mul(items.len()), &at)?;
        let mut made = Vec::with_capacity(items.len());
        for (each_key, each_value) in items.values() {
            let trail = Arc::new(Trail {
                loop_key: Some(each_key.key().into()),
                ..site.trail.as_deref().cloned().unwrap_or_default()
            });
            let name = label.map(|label| {
                Node::quoted(
                    format!("{}-{}", label.key(), each_key.key()),
                    &label.span.by(Some(&trail)),
                )
            });
            let site = Site {
                each: Some((each_key, each_value)),
                trail: Some(trail),
                ..*site
            };
            let Some(mut body) = self.if_wanted(body.clone(), &site)? else {
                continue;
            };
            match (key, name, body.get_mut("name")) {
                (None, Some(name), Some(written)) => {
                    *written = name;
                    made.push((None, body));
                }
                (_, name, _) => made.push((name, body)),
            }
        }
        Some(made)
    }

    /// `each.key` and `each.value`, in the order of the keys, so that reordering them changes nothing.
    fn loop_items(
        &mut self,
        mut over: Node,
        site: &Site,
    ) -> Option<BTreeMap<String, (Node, Node)>> {
        self.fill(&mut over, site, 0)?;
        let pairs = match over.kind {
            Kind::Map(pairs) => pairs,
            Kind::List(items) => items.into_iter().map(|item| (item.clone(), item)).collect(),
            _ => {
                return self.refuse(
                    &over,
                    "`for_each` takes a map or a list of names",
                    "for no entries, write `[]`",
                );
            }
        };
        let mut items = BTreeMap::new();
        for (key, value) in pairs {
            let Some(text) = key.text().filter(|text| !text.is_empty()) else {
                let help = "to give each entry other values, loop over a map from names to them";
                return self.refuse(&key, "each key of `for_each` must be a name", help);
            };
            if items
                .insert(text.to_owned(), (Node::quoted(text, &key.span), value))
                .is_some()
            {
                let message =
                    format!("`for_each` has `{text}` twice, and both would make the same entry");
                return self.fail(&key.span, message, "remove one");
            }
        }
        Some(items)
    }

    /// The expanded body, unless its `if` is false. Only then may the rest read inputs that are null.
    fn if_wanted(&mut self, mut body: Node, site: &Site) -> Option<Option<Node>> {
        if let Some(mut condition) = remove(&mut body, "if") {
            self.fill(&mut condition, site, 0)?;
            match condition.text().and_then(boolean) {
                Some(true) => {}
                Some(false) => return Some(None),
                None if condition.is_null() => return Some(None),
                None => {
                    return self.refuse(
                        &condition,
                        "`if` takes true or false",
                        "give it an input of type `bool`",
                    );
                }
            }
        }
        self.body(body, site).map(Some)
    }

    /// Expands an entry's fields. One whose variable is null is left out.
    fn body(&mut self, mut body: Node, site: &Site) -> Option<Node> {
        self.fill(&mut body, site, 2)?;
        if let Kind::Map(fields) = &mut body.kind {
            fields.retain(|(_, value)| !(value.is_null() && value.span.is_copied()));
        }
        Some(body)
    }

    /// Reports a value that cannot decide which entries exist.
    fn refuse<T>(&mut self, value: &Node, rule: &str, help: &str) -> Option<T> {
        let (found, help) = match &value.kind {
            Kind::Tagged(tag, _) => (
                format!("a `{}`", tag.name()),
                "which entries exist is settled before the engine runs, so write the value out",
            ),
            Kind::Scalar { .. } => ("other text".to_owned(), help),
            _ => (value.describe().to_owned(), help),
        };
        self.fail(&value.span, format!("{rule}, but this is {found}"), help)
    }
}

/// Removes a key from an entry, and gives its value even if that is null.
fn remove(body: &mut Node, key: &str) -> Option<Node> {
    let Kind::Map(pairs) = &mut body.kind else {
        return None;
    };
    let at = pairs.iter().position(|(name, _)| name.key() == key)?;
    Some(pairs.remove(at).1)
}
