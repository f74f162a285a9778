//! `workspaces`, which makes one entry of `stacks` stand for an entry in each workspace.

use crate::{Diagnostic, Kind, Node, layers};

/// The keys that all the workspaces of an entry share.
const SHARED_KEYS: [&str; 4] = ["path", "kind", "workspace", "workspaces"];

/// The entry for each of its workspaces, with that workspace's keys laid over its own. An entry with none is itself.
pub(super) fn split(mut entry: Node, errors: &mut Vec<Diagnostic>) -> Vec<Node> {
    let Some(workspaces) = entry.take("workspaces") else {
        return vec![entry];
    };
    let mut reject = |node: &Node, message: &str, help: &str| {
        errors.push(Diagnostic::new(&node.span, message, help));
    };
    if workspaces.pairs().is_empty() {
        let help = "write `NAME: {environment: ENVIRONMENT}` for each workspace";
        reject(&workspaces, "`workspaces` must be a map of names", help);
    }
    if let Some(single) = entry.get("workspace") {
        let message = "this entry has both `workspace` and `workspaces`";
        reject(single, message, "keep one");
        return Vec::new();
    }
    let mut entries = Vec::new();
    for (name, own) in workspaces.pairs() {
        if !matches!(own.kind, Kind::Map(_) | Kind::Null) {
            let help = "write `{environment: ENVIRONMENT}`";
            reject(own, "a workspace takes a map of keys", help);
            continue;
        }
        if let Some((key, _)) =
            (own.pairs().iter()).find(|(key, _)| SHARED_KEYS.contains(&key.key()))
        {
            let message = format!("`{}` cannot be set for one workspace", key.key());
            reject(key, &message, "move it beside `workspaces`");
            continue;
        }
        let mut one = entry.clone();
        layers::merge(&mut one, own);
        one.span = name.span.clone();
        set(&mut one, "workspace", name.key());
        if own.get("id").is_none() {
            let id = entry.get("id").map_or("${folder}", Node::key);
            // The top folder has no path to be named by, which is reported later.
            let is_top = entry.get("id").is_none()
                && (entry.get("path")).is_some_and(|it| super::tidy_path(it.key()).is_empty());
            if !id.contains("${workspace}") && !is_top {
                set(&mut one, "id", &format!("{id}@${{workspace}}"));
            }
        }
        entries.push(one);
    }
    entries
}

fn set(entry: &mut Node, key: &str, text: &str) {
    entry.take(key);
    let scalar = |text: &str| Node {
        kind: Kind::Scalar {
            text: text.to_owned(),
            plain: false,
        },
        span: entry.span.clone(),
    };
    let pair = (scalar(key), scalar(text));
    if let Kind::Map(pairs) = &mut entry.kind {
        pairs.push(pair);
    }
}

/// The error for a name that the engine would refuse, or that would be unsafe in a state's key.
pub(super) fn bad_name(name: &str, span: &crate::Span) -> Option<Diagnostic> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && (name.chars()).all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (!is_plain).then(|| {
        Diagnostic::new(
            span,
            format!("`{name}` cannot name a workspace"),
            "use letters, digits, `-`, `_` and `.`",
        )
    })
}
