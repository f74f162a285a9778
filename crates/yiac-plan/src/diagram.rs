//! Things and their order, in Mermaid and in DOT. A name is only ever a label, so it stays text.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::printable;

/// More than these do not read well in a comment.
const SMALL_NODES: usize = 12;
const SMALL_EDGES: usize = 20;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Diagram {
    nodes: Vec<Node>,
    edges: BTreeSet<Edge>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Node {
    id: String,
    /// Not asked for, but needed by one that was.
    outside: bool,
}

/// `from` applies first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Edge {
    from: String,
    to: String,
}

impl Diagram {
    pub fn new(names: Vec<String>, pairs: impl IntoIterator<Item = (String, String)>) -> Self {
        let edges: BTreeSet<_> = pairs
            .into_iter()
            .map(|(from, to)| Edge { from, to })
            .collect();
        let ends = edges
            .iter()
            .flat_map(|edge| [&edge.from, &edge.to])
            .map(|name| (name.clone(), true));
        let mut nodes: BTreeMap<_, _> = ends.collect();
        nodes.extend(names.into_iter().map(|name| (name, false)));
        Self {
            nodes: nodes
                .into_iter()
                .map(|(id, outside)| Node { id, outside })
                .collect(),
            edges,
        }
    }

    /// An order with no cycle, less the steps that others imply. `None` if that is nothing, or too much for a comment.
    pub fn small<'a>(all: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        let (mut names, mut pairs) = (BTreeSet::new(), BTreeSet::new());
        for (from, to) in all {
            names.extend([from, to]);
            pairs.insert((from, to));
            if names.len() > SMALL_NODES {
                return None;
            }
        }
        let mut implied = BTreeSet::new();
        for &via in &names {
            let leads = |pair| pairs.contains(&pair) || implied.contains(&pair);
            let all = names
                .iter()
                .flat_map(|&from| names.iter().map(move |&to| (from, to)));
            let more: Vec<_> = all
                .filter(|&(from, to)| leads((from, via)) && leads((via, to)))
                .collect();
            implied.extend(more);
        }
        let pairs = pairs
            .difference(&implied)
            .map(|&(from, to)| (from.to_owned(), to.to_owned()));
        let diagram = Self::new(names.into_iter().map(str::to_owned).collect(), pairs);
        (1..=SMALL_EDGES)
            .contains(&diagram.edges.len())
            .then_some(diagram)
    }

    fn lines(&self, node: impl Fn(&Node) -> String, arrow: &str) -> String {
        let place = |name: &String| self.nodes.partition_point(|node| node.id < *name);
        let nodes = self
            .nodes
            .iter()
            .enumerate()
            .map(|(at, it)| format!("  n{at}{}\n", node(it)));
        let edges = self
            .edges
            .iter()
            .map(|edge| format!("  n{} {arrow} n{}\n", place(&edge.from), place(&edge.to)));
        nodes.chain(edges).collect()
    }

    pub fn mermaid(&self) -> String {
        let node = |node: &Node| match node.outside {
            true => format!("([\"{}\"])", mermaid_text(&node.id)),
            false => format!("[\"{}\"]", mermaid_text(&node.id)),
        };
        format!("flowchart LR\n{}", self.lines(node, "-->"))
    }

    pub fn dot(&self) -> String {
        let node = |node: &Node| {
            let text = printable(&node.id)
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;");
            format!(
                " [label=\"{text}\"{}]",
                if node.outside { ", style=rounded" } else { "" }
            )
        };
        format!(
            "digraph {{\n  rankdir=LR\n  node [shape=box]\n{}}}\n",
            self.lines(node, "->")
        )
    }
}

/// Mermaid finds Markdown, HTML, icons, formulas and its own keywords even inside quotes.
fn mermaid_text(name: &str) -> String {
    let name = printable(name);
    let escape = |(at, c): (usize, char)| {
        let (before, after) = (&name[..at], &name[at + c.len_utf8()..]);
        let is_plain = match c {
            '_' | '-' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            '.' => !before.ends_with("www"),
            _ => c == '/' || c.is_alphanumeric(),
        };
        if is_plain {
            c.to_string()
        } else {
            format!("#{};", c as u32)
        }
    };
    name.char_indices().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Report, markdown};

    #[test]
    fn a_comment_drops_a_diagram_that_is_large_or_does_not_fit() {
        let names: Vec<_> = (0..SMALL_NODES).map(|at| at.to_string()).collect();
        let fan =
            |count| Diagram::small(names.iter().take(count).map(|name| ("hub", name.as_str())));
        assert!(fan(0).is_none() && fan(SMALL_NODES).is_none());
        let report = Report {
            order: fan(SMALL_NODES - 1),
            ..Report::default()
        };
        let whole = markdown(&report, usize::MAX);
        assert!(
            whole.contains("mermaid") && !markdown(&report, whole.len() - 1).contains("mermaid")
        );
    }
}
