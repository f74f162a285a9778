//! What `graph` draws, and the order that a local plan shows.

use yiac_plan::Diagram;

use crate::Request;

impl Request<'_> {
    /// The entries of the one chosen stack, or else the chosen stacks and those that they need.
    pub fn graph(&self, only_stacks: bool) -> Diagram {
        let graph = &self.consumer.graph;
        let id = |at: &usize| graph.stacks[*at].id.to_string();
        let needs = |at: usize| {
            graph.stacks[at]
                .needs
                .keys()
                .map(move |need| (id(need), id(&at)))
        };
        let (names, pairs) = match self.stacks[..] {
            [at] if !only_stacks => graph.entry_order(at),
            _ => (
                self.stacks.iter().map(id).collect(),
                self.stacks.iter().copied().flat_map(needs).collect(),
            ),
        };
        Diagram::new(names, pairs)
    }

    pub(crate) fn order(&self, destroy: bool) -> Option<Diagram> {
        let pairs = self.consumer.graph.order_among(&self.stacks);
        Diagram::small(pairs.map(|(first, then)| {
            if destroy {
                (then, first)
            } else {
                (first, then)
            }
        }))
    }
}
