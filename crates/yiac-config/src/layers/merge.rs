//! Lays one layer of settings over those below it.

use std::collections::{BTreeMap, BTreeSet};

use super::resolve::KnownSettings;
use crate::blueprint::append;
use crate::expand::{Vars, find_cycle};
use crate::{Diagnostic, Kind, Node, accounts};

/// The result of laying some layers over each other.
#[derive(Clone)]
pub(crate) struct Layered {
    pub node: Node,
    /// The accounts and backends that any layer marked as production, which no later one can undo.
    pub marked: BTreeSet<String>,
    /// The `vars` setting, which never merges, and so is not in `node`.
    pub vars: Vars,
    pub known: KnownSettings,
}

impl Layered {
    pub fn new(lowest: &Node) -> Self {
        let nothing = Self {
            node: Node {
                kind: Kind::Map(Vec::new()),
                span: lowest.span.clone(),
            },
            marked: BTreeSet::new(),
            vars: Vars::default(),
            known: KnownSettings::default(),
        };
        overlay(nothing, lowest)
    }
}

/// Like [`overlay`], but `None` if the layer's variables close a cycle.
pub(crate) fn lay(base: Layered, layer: &Node, errors: &mut Vec<Diagnostic>) -> Option<Layered> {
    if layer.pairs().is_empty() {
        return Some(base);
    }
    let merged = overlay(base, layer);
    let names = layer.get("vars").into_iter().flat_map(Node::pairs);
    let value_of = |name: &str| Some(&merged.vars.get(name)?.1);
    match find_cycle(names.map(|(name, _)| name.key()), &value_of) {
        Some(cycle) => errors.push(cycle),
        None => return Some(merged),
    }
    None
}

/// Maps merge, lists replace, and an empty value changes nothing. Only `freezes` add up, so that no stack can leave one.
pub(crate) fn overlay(
    Layered {
        node: mut base,
        mut marked,
        mut vars,
        known,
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
    let inherited_freezes = base.take("freezes");
    merge(&mut base, layer);
    if let Some(freezes) = inherited_freezes {
        append(&mut base, &["freezes"], freezes);
    }
    if let Some(own) = base.take("vars") {
        vars.push(&own);
    }
    marked.extend(accounts::marked(&base));
    let is_marked = |backend: &&Node| {
        backend
            .get("production")
            .is_some_and(|it| !it.key().eq_ignore_ascii_case("false"))
    };
    marked.extend(base.get("backend").filter(is_marked).map(storage));
    Layered {
        node: base,
        marked,
        vars,
        known,
    }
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
                match key.text().and_then(|name| places.get(name)) {
                    Some(&at) => merge(&mut below[at].1, value),
                    None => below.push((key.clone(), value.clone())),
                }
            }
        }
        _ => *base = layer.clone(),
    }
}
