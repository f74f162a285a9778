//! What each resource and output reads, by the engine's own graph.
//!
//! A plan's `relevant_attributes` would be simpler, but OpenTofu puts there all that any module's output reads.

use std::collections::{HashMap, HashSet};

/// Each node's direct dependencies. Nodes are named as in the code, with no instance keys.
pub struct Reads(HashMap<String, Vec<String>>);

/// An address less its instance keys, as a state names a dependency.
pub fn resource_of(address: &str) -> String {
    let (mut resource, mut characters) = (String::new(), address.chars());
    let (mut is_in_key, mut is_quoted) = (false, false);
    while let Some(character) = characters.next() {
        match character {
            '\\' if is_quoted => drop(characters.next()),
            '"' if is_in_key => is_quoted = !is_quoted,
            '[' | ']' if !is_quoted => is_in_key = character == '[',
            _ if !is_in_key => resource.push(character),
            _ => {}
        }
    }
    resource
}

impl Reads {
    /// From what `graph -type=plan` prints, whose edges are lines such as `"[root] a.b (expand)" -> "[root] var.c"`.
    pub(crate) fn parse(dot: &str) -> Self {
        let node = |quoted: &str| {
            let name = quoted.trim().strip_prefix("\"[root] ")?.strip_suffix('"')?;
            Some(name.trim_end_matches(" (expand)").to_owned())
        };
        let mut edges: HashMap<_, Vec<_>> = HashMap::new();
        for (from, to) in dot.lines().filter_map(|line| line.split_once(" -> ")) {
            if let Some((from, to)) = node(from).zip(node(to)) {
                edges.entry(to.clone()).or_default();
                edges.entry(from).or_default().push(to);
            }
        }
        Self(edges)
    }

    pub fn has(&self, node: &str) -> bool {
        self.0.contains_key(node)
    }

    /// All that these nodes read, however far away.
    pub fn of<'a>(&'a self, readers: &'a [String]) -> HashSet<&'a str> {
        let (mut pending, mut read) = (Vec::from_iter(readers), HashSet::new());
        while let Some(reader) = pending.pop() {
            let direct = self.0.get(reader).into_iter().flatten();
            pending.extend(direct.filter(|it| read.insert(it.as_str())));
        }
        read
    }
}
