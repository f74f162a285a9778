//! Terragrunt's functions that give a folder.

use yiac_config::{UNIT_FILE, in_scope, join_path};

use super::{Choices, Place, Walk, only};
use crate::attribute;
use crate::text::{TOP, UNKNOWN, ancestors, child, is_plain, name, parent};

/// The relative path from one folder to another.
fn relative(from: &str, to: &str) -> String {
    let shared = ancestors(from).position(|dir| in_scope(to, dir));
    let (ups, shared) = shared.map_or((0, ""), |ups| {
        (ups, ancestors(from).nth(ups).unwrap_or_default())
    });
    let down = to[shared.len()..].split('/').filter(|it| !it.is_empty());
    let parts: Vec<_> = std::iter::repeat_n("..", ups).chain(down).collect();
    match parts.is_empty() {
        true => ".".to_owned(),
        false => parts.join("/"),
    }
}

impl Walk {
    pub(super) fn folder(
        &mut self,
        place: &Place,
        function: &str,
        arguments: &[Choices],
    ) -> Option<Choices> {
        let (home, root) = (place.context.home, place.root);
        let in_repository = || home.in_repository(root, ".");
        Some(vec![match function {
            "get_repo_root" => TOP.to_string(),
            "get_path_to_repo_root" => relative(&in_repository()?, ""),
            "get_path_from_repo_root" => in_repository()?,
            "get_terragrunt_dir" => home.absolute(root),
            "get_original_terragrunt_dir" => home.absolute(&place.context.folder),
            "get_parent_terragrunt_dir" => home.absolute(&self.included(place, arguments)?),
            "path_relative_to_include" => relative(&self.included(place, arguments)?, root),
            "path_relative_from_include" => relative(root, &self.included(place, arguments)?),
            "find_in_parent_folders" => return find_above(place, arguments),
            _ => return None,
        }])
    }

    /// The folder of the included file that is being read, or else of the one that the unit includes.
    fn included(&mut self, place: &Place, arguments: &[Choices]) -> Option<String> {
        if place.code.folder != place.root {
            return Some(place.code.folder.clone());
        }
        let label = arguments.first().and_then(|it| only(it));
        let blocks = place.code.files.iter();
        let mut blocks = blocks.flat_map(|it| it.body.get_blocks("include"));
        let is_named = |block: &&hcl_edit::structure::Block| {
            label.is_none_or(|label| block.labels.iter().any(|it| it.as_str() == label))
        };
        let paths = self.value(place, attribute(blocks.find(is_named)?, "path")?, &[]);
        let [path] = &paths[..] else { return None };
        Some(parent(&place.path(path)?).to_owned())
    }
}

fn find_above(place: &Place, arguments: &[Choices]) -> Option<Choices> {
    let context = place.context;
    let default = vec![UNIT_FILE.to_owned()];
    let mut found = Vec::new();
    for wanted in arguments.first().unwrap_or(&default) {
        // Of a name that is not all known, only the folder can be looked for.
        let (known, rest) = match wanted.split_once(UNKNOWN) {
            Some((start, _)) => (parent(start), &wanted[parent(start).len()..]),
            None => (wanted.as_str(), ""),
        };
        if !is_plain(known) || join_path("", known).is_some_and(|it| it.is_empty()) {
            return None;
        }
        let exists = |path: &String| {
            let entries = context.list(parent(path));
            entries.iter().any(|it| it.name == name(path))
        };
        let above = ancestors(place.root).skip(1);
        let mut paths = above.filter_map(|dir| join_path(dir, known)).filter(exists);
        let text = |path: String| context.home.absolute(&path) + rest;
        match paths.next() {
            Some(nearest) if rest.is_empty() => found.push(text(nearest)),
            Some(nearest) => found.extend([nearest].into_iter().chain(paths).map(text)),
            // It may lie above the consumer.
            None if !context.home.0.is_empty() => return None,
            None => match arguments.get(1) {
                Some(fallback) => found.extend(fallback.iter().cloned()),
                // It is not committed. If it ever is, the stack's files change with it.
                None => found.push(text(child("", known))),
            },
        }
    }
    Some(found)
}
