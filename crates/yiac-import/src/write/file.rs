//! Adds entries to the stack's file of imports, and changes no line that it has.

use std::collections::BTreeMap;

use yiac_config::Node;

use super::nodes::{map, yaml};

/// By heading, each entry's label and fields.
pub type Sections = BTreeMap<String, Vec<(String, Node)>>;

fn section(heading: &str, entries: &[(String, Node)]) -> String {
    yaml([(heading.to_owned(), map(entries.iter().cloned()))])
}

/// `old` with the entries added, each under its type's heading where the file has that as it was written.
pub fn with_entries(old: &str, sections: &Sections) -> String {
    let mut lines = Vec::from_iter(old.split_inclusive('\n').map(str::to_owned));
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    lines
        .last_mut()
        .filter(|it| !it.ends_with('\n'))
        .into_iter()
        .for_each(|it| *it += newline);
    for (heading, entries) in sections {
        let written = section(heading, entries).replace('\n', newline);
        let (first, rest) = written.split_at(written.find('\n').map_or(0, |at| at + 1));
        let is_first = |line: &String| line.trim_start_matches('\u{feff}') == first;
        let holds_entries = |at: usize| {
            let next = lines.get(at + 1).and_then(|it| it.strip_prefix("  "));
            next.is_some_and(|it| it.starts_with(|c: char| c.is_alphanumeric() || c == '"'))
        };
        match lines
            .iter()
            .position(is_first)
            .filter(|&at| holds_entries(at))
        {
            Some(at) => {
                let own = lines[at + 1..]
                    .iter()
                    .take_while(|it| it.starts_with(' '))
                    .count();
                // A blank line or a comment may lie inside an entry, so only the section's plain end will do.
                let mut later = lines[at + 1 + own..]
                    .iter()
                    .filter(|it| !it.trim().is_empty() && !it.starts_with('#'));
                let is_end = later.next().is_none_or(|it| !it.starts_with(' '));
                lines.insert(at + 1 + if is_end { own } else { 0 }, rest.to_owned());
            }
            None => {
                let is_flow = lines
                    .iter()
                    .any(|it| it.trim_start_matches('\u{feff}').starts_with('{'));
                let is_known = lines.iter().any(|it| {
                    it.split(':').next().is_some_and(|key| {
                        key.trim_matches(['\u{feff}', '"', '\'', ' ']) == heading
                    })
                });
                match lines.is_empty() {
                    true => {}
                    false if is_known || is_flow => lines.push(format!("---{newline}")),
                    false => lines.push(newline.to_owned()),
                }
                lines.push(written);
            }
        }
    }
    lines.concat()
}
