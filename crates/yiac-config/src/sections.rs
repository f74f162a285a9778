//! What the commands that print or rewrite resources files need to know about them.

use crate::{Kind, Node, Tag, join_path};

/// Whether a top-level key is a type, which holds entries.
pub fn holds_entries(heading: &str) -> bool {
    !["forget", "outputs"].contains(&heading) && !is_for_anchors(heading)
}

/// Whether a top-level key declares nothing, and is only a place for anchors.
pub fn is_for_anchors(heading: &str) -> bool {
    heading.starts_with("x-") || heading.starts_with('.')
}

/// Adds a section to those of one document. A list of entries that meets a map of them becomes a map.
pub fn add_section(sections: &mut Vec<(Node, Node)>, heading: Node, section: Node) {
    let by_name = |section: Node| match section.kind {
        Kind::Map(pairs) => pairs,
        _ => {
            let named = |body: &Node| Some((body.get("name")?.clone(), body.clone()));
            section.items().iter().filter_map(named).collect()
        }
    };
    let Some((_, known)) = sections
        .iter_mut()
        .find(|(other, _)| other.key() == heading.key())
    else {
        return sections.push((heading, section));
    };
    let is_map = |node: &Node| matches!(node.kind, Kind::Map(_));
    known.kind = match is_map(known) || is_map(&section) {
        true => Kind::Map([by_name(known.clone()), by_name(section)].concat()),
        false => Kind::List([known.items(), section.items()].concat()),
    };
}

impl Node {
    /// The path from the repository's top that this `!file`, `!path` or `!zip` names.
    pub fn named_path(&self) -> Option<String> {
        let Kind::Tagged(Tag::File | Tag::Path | Tag::Zip, inner) = &self.kind else {
            return None;
        };
        let folder = inner.span.path().rsplit_once('/').map_or("", |it| it.0);
        join_path(folder, inner.text()?)
    }

    /// Rewrites each path inside, so that it names the same file from a YAML file in `folder`.
    pub fn move_to(&mut self, folder: &str) {
        self.visit_mut(&mut |node| {
            if let (Some(path), Kind::Tagged(_, inner)) = (node.named_path(), &mut node.kind) {
                **inner = Node::quoted(relative(folder, &path), &inner.span);
            }
        });
    }
}

fn relative(folder: &str, path: &str) -> String {
    let shared = folder
        .split('/')
        .zip(path.split('/'))
        .take_while(|(a, b)| a == b)
        .count();
    let up = folder.split('/').skip(shared).map(|_| "..");
    let steps: Vec<_> = up.chain(path.split('/').skip(shared)).collect();
    if steps.is_empty() {
        ".".to_owned()
    } else {
        steps.join("/")
    }
}
