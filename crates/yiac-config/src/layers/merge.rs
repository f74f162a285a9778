//! Lays one layer of settings over those below it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Kind, Node, accounts};

/// The result of laying some layers over each other.
#[derive(Clone)]
pub(crate) struct Layered {
    pub node: Node,
    /// The accounts and backends that any layer marked as production, which no later one can undo.
    pub marked: BTreeSet<String>,
}

/// Maps merge, lists replace, and an empty value changes nothing.
pub(crate) fn overlay(
    Layered {
        node: mut base,
        mut marked,
    }: Layered,
    layer: &Node,
) -> Layered {
    let kind = |node: &Node| node.get("backend")?.get("type")?.text().map(str::to_owned);
    if let (Some(old), Some(new)) = (kind(&base), kind(layer))
        && old != new
        && let Some(Node {
            kind: Kind::Map(inherited),
            ..
        }) = base.get_mut("backend")
    {
        inherited.retain(|(key, _)| key.key() == "key");
    }
    merge(&mut base, layer);
    marked.extend(accounts::marked(&base));
    let is_marked = |backend: &&Node| {
        backend
            .get("production")
            .is_some_and(|it| !it.key().eq_ignore_ascii_case("false"))
    };
    marked.extend(base.get("backend").filter(is_marked).map(storage));
    Layered { node: base, marked }
}

/// Tells one backend's storage from another's.
pub(super) fn storage(backend: &Node) -> String {
    ["type", "bucket", "storage_account_name", "container_name"]
        .map(|key| backend.get(key).map_or("", Node::key))
        .join("/")
}

pub(crate) fn merge(base: &mut Node, layer: &Node) {
    match (&mut base.kind, &layer.kind) {
        (_, Kind::Null) => {}
        (Kind::Map(below), Kind::Map(above)) => {
            base.span = layer.span.clone();
            let places: BTreeMap<_, _> = below
                .iter()
                .map(|(name, _)| name.key().to_owned())
                .zip(0_usize..)
                .collect();
            for (key, value) in above {
                match places.get(key.key()) {
                    Some(&at) => merge(&mut below[at].1, value),
                    None => below.push((key.clone(), value.clone())),
                }
            }
        }
        _ => *base = layer.clone(),
    }
}
