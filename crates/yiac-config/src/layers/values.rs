//! The rules for settings that their types cannot state, such as that `expires` is a date.

use super::pins::check_version;
use crate::backend::is_plain_path;
use crate::{Diagnostic, Node};

pub(super) fn check_values(merged: &Node, errors: &mut Vec<Diagnostic>) {
    let values = |key: &str| {
        merged
            .get(key)
            .into_iter()
            .flat_map(Node::pairs)
            .map(|(_, value)| value)
    };
    let ignored = merged.get("drift").and_then(|drift| drift.get("ignore"));
    let volatile = merged.get("volatile");
    let exceptions = || {
        merged
            .get("waivers")
            .into_iter()
            .chain(ignored)
            .chain(volatile)
            .flat_map(Node::items)
    };
    values("override_versions")
        .filter_map(|it| it.get("version"))
        .for_each(|it| check_version(it, errors));
    let mut reject = |node: &Node, message: &str, help: &str| {
        errors.push(Diagnostic::new(&node.span, message, help))
    };
    for date in exceptions().filter_map(|waiver| waiver.get("expires")) {
        if date.key().parse::<jiff::civil::Date>().is_err() {
            reject(date, "`expires` is not a date", "write it as YYYY-MM-DD");
        }
    }
    let freezes = merged.get("freezes").into_iter().flat_map(Node::items);
    for (name, value) in exceptions()
        .chain(freezes)
        .flat_map(Node::pairs)
        .filter(|(_, value)| value.text().is_some_and(|it| it.trim().is_empty()))
    {
        reject(
            value,
            &format!("this `{}` is empty", name.key()),
            "it is required",
        );
    }
    for paths in volatile
        .into_iter()
        .flat_map(Node::items)
        .filter_map(|it| it.get("attributes"))
    {
        if paths.items().is_empty() {
            reject(
                paths,
                "this `volatile` item names no attribute",
                "list the paths whose values differ",
            );
        }
        for path in paths.items() {
            if path.key() == "id" {
                reject(
                    path,
                    "an approval always covers which object changes",
                    "remove `id`",
                );
            } else if path.key().ends_with('*')
                || path.key().contains("[*]")
                || path.key().contains(".*.")
            {
                reject(
                    path,
                    "`volatile` takes exact paths",
                    "write each path as the plan shows it",
                );
            }
        }
    }
    if let Some(id) = merged.get("id").filter(|id| !is_plain_path(id.key())) {
        reject(
            id,
            "`id` is not a stack ID",
            "write the ID that the stack had before it moved, such as aws/dev/network",
        );
    }
    if let Some(name) = merged
        .get("github_environment")
        .filter(|name| name.key().trim().is_empty())
    {
        reject(
            name,
            "`github_environment` is empty",
            "name a GitHub environment, or remove the key",
        );
    }
}
