//! Takes YAML apart into the single values that two environments are compared by.

use yiac_config::{Kind, Node};

pub(super) struct Leaf<'a> {
    pub path: String,
    /// As people read it, with its tags.
    pub value: String,
    pub node: &'a Node,
}

/// Each value below `node`, by its path. A list of plain values is one value.
pub(super) fn leaves<'a>(node: &'a Node, path: &str) -> Vec<Leaf<'a>> {
    let one = |value: String| {
        let path = path.to_owned();
        vec![Leaf { path, value, node }]
    };
    match &node.kind {
        Kind::Null => Vec::new(),
        Kind::Scalar { text, .. } => one(text.clone()),
        Kind::List(items) if items.iter().all(|item| item.text().is_some()) => {
            let items: Vec<_> = items.iter().map(Node::key).collect();
            one(format!("[{}]", items.join(", ")))
        }
        Kind::List(items) => items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| leaves(item, &format!("{path}[{at}]")))
            .collect(),
        Kind::Map(pairs) => pairs
            .iter()
            .flat_map(|(key, value)| leaves(value, &format!("{path}.{}", key.key())))
            .collect(),
        Kind::Tagged(tag, inner) => {
            let mut all = leaves(inner, path);
            for leaf in &mut all {
                leaf.value = format!("{} {}", tag.name(), leaf.value);
            }
            all
        }
    }
}

/// The same values, as pairs of path and value.
pub(super) fn flatten(node: &Node, path: &str) -> Vec<(String, String)> {
    let all = leaves(node, path).into_iter();
    all.map(|leaf| (leaf.path, leaf.value)).collect()
}
