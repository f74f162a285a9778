//! How a blueprint's settings meet those of the stack that uses it.

use crate::{Diagnostic, Kind, Node};

/// The lists that a blueprint adds to. If its `after` replaced the environment's, production could apply before staging.
pub(crate) const ADDED_LISTS: [&[&str]; 4] = [
    &["after"],
    &["waivers"],
    &["volatile"],
    &["drift", "ignore"],
];

/// Removes the setting at `path`.
pub(crate) fn take_at(settings: &mut Node, path: &[&str]) -> Option<Node> {
    match path {
        [key] => settings.take(key),
        [key, rest @ ..] => take_at(settings.get_mut(key)?, rest),
        [] => None,
    }
}

/// Adds the items of `list` to the setting at `path`, or sets it to `list` if it is unset.
pub(crate) fn append(settings: &mut Node, path: &[&str], list: Node) {
    let (Some((key, rest)), span) = (path.split_first(), list.span.clone()) else {
        settings.kind = Kind::List([settings.items(), list.items()].concat());
        return;
    };
    if let Some(inner) = settings.get_mut(key) {
        return append(inner, rest, list);
    }
    let value = rest.iter().rev().fold(list, |value, key| Node {
        kind: Kind::Map(vec![(Node::quoted(*key, &span), value)]),
        span: span.clone(),
    });
    settings.take(key);
    if let Kind::Map(pairs) = &mut settings.kind {
        pairs.push((Node::quoted(*key, &span), value));
    }
}

/// Refuses each setting of a stack's folder that its blueprint sets too.
pub(crate) fn check_redefinitions(folder: &Node, blueprint: &Node, errors: &mut Vec<Diagnostic>) {
    for (key, own) in folder.pairs().iter().filter(|(_, own)| !own.is_null()) {
        match (blueprint.get(key.key()), &own.kind) {
            (None, _) => {}
            (
                Some(
                    theirs @ Node {
                        kind: Kind::Map(_), ..
                    },
                ),
                Kind::Map(_),
            ) => check_redefinitions(own, theirs, errors),
            (Some(theirs), _) => {
                let message = format!("this stack's blueprint already sets `{}`", key.key());
                let help = format!(
                    "a folder may only add to its blueprint; remove this, or change {}",
                    theirs.span
                );
                errors.push(Diagnostic::new(&key.span, message, help));
            }
        }
    }
}
