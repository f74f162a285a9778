//! Order and cycles, for stacks and for entries.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// Groups of nodes that need each other, each after the groups that it needs.
fn groups(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::new();
    needs.iter().for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(
        needs
            .iter()
            .enumerate()
            .flat_map(|(from, to)| to.iter().map(move |to| (from as u32, *to as u32))),
    );
    kosaraju_scc(&graph)
        .into_iter()
        .map(|group| group.into_iter().map(NodeIndex::index).collect())
        .collect()
}

/// Each node's wave, counted from 0: one more than the latest that it needs. The nodes of a cycle share one.
pub fn waves(needs: &[Vec<usize>]) -> Vec<usize> {
    let mut waves: Vec<Option<usize>> = vec![None; needs.len()];
    for group in groups(needs) {
        let wave = group
            .iter()
            .flat_map(|&node| &needs[node])
            .filter_map(|&need| Some(waves[need]? + 1))
            .max();
        group
            .iter()
            .for_each(|&node| waves[node] = Some(wave.unwrap_or(0)));
    }
    waves.into_iter().flatten().collect()
}

/// One closed path through each knot; its last node is its first.
pub fn cycles(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let cycle = |mut group: Vec<usize>| {
        group.sort_unstable();
        let mut path = vec![*group.first()?];
        let mut places = std::collections::HashMap::from([(path[0], 0)]);
        loop {
            let next = *needs[*path.last()?]
                .iter()
                .find(|need| group.binary_search(need).is_ok())?;
            path.push(next);
            if let Some(start) = places.insert(next, path.len() - 1) {
                return Some(path.split_off(start));
            }
        }
    };
    groups(needs).into_iter().filter_map(cycle).collect()
}
