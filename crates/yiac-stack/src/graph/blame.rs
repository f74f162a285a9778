//! Chooses the reference at which a cycle is reported.

use yiac_config::{Diagnostic, Span};

use crate::entry::lower::Edge;

/// How many of a cycle's links its help lists.
const LISTED: usize = 12;

/// One step of a cycle: why one stack, or one entry, needs the next.
pub(super) struct Link<'a> {
    pub from: String,
    pub to: String,
    /// Where the need is first written.
    pub span: &'a Span,
    pub edges: Vec<&'a Edge>,
    /// How many others need `from`.
    pub dependants: usize,
}

/// Any link of a cycle may be the mistake, so the help lists them all. The error stands at the likeliest: the link
/// with the fewest references, by `!ref` before a name field, that starts from what most others need.
pub(super) fn cycle_error(subject: &str, links: &[Link], remedy: &str) -> Option<Diagnostic> {
    let innocence = |link: &&Link| {
        let is_by_name = link.edges.iter().any(|edge| edge.by_name);
        (
            link.edges.len().max(1),
            is_by_name,
            std::cmp::Reverse(link.dependants),
        )
    };
    let blamed = links.iter().min_by_key(innocence)?;
    let names = links.iter().map(|link| link.from.as_str());
    let names: Vec<_> = names.chain([links[0].from.as_str()]).collect();
    let describe = |link: &Link| {
        let more = match link.edges.len() {
            0 | 1 => String::new(),
            count => format!(" and {} more", count - 1),
        };
        format!("{} needs {} at {}{more}", link.from, link.to, link.span)
    };
    let mut places: Vec<_> = links.iter().take(LISTED).map(describe).collect();
    places.extend((links.len() > LISTED).then(|| "and so on".to_owned()));
    Some(Diagnostic::new(
        blamed.span,
        format!("{subject} form a cycle: {}", names.join(" needs ")),
        format!("{remedy}: {}", places.join("; ")),
    ))
}

/// How many nodes need each node.
pub(super) fn dependants(needs: &[Vec<usize>]) -> Vec<usize> {
    let mut counts = vec![0; needs.len()];
    needs.iter().flatten().for_each(|&need| counts[need] += 1);
    counts
}
