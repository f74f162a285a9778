//! What `graph` draws, and the order that a local plan shows.

use yiac_plan::Diagram;

use crate::{PlanMode, Request};

impl Request<'_> {
    /// The entries of the one chosen stack, or else the graph of the chosen stacks.
    pub fn graph(&self) -> Diagram {
        let [at] = self.stacks[..] else {
            return self.stack_graph();
        };
        let (names, pairs) = self.consumer.graph.entry_order(at);
        Diagram::new(names, pairs)
    }

    /// The chosen stacks, and those that they need.
    pub fn stack_graph(&self) -> Diagram {
        let stacks = &self.consumer.graph.stacks;
        let id = |at: &usize| stacks[*at].id.to_string();
        let needs = |at: usize| stacks[at].needs.keys().map(move |need| (id(need), id(&at)));
        let names: Vec<_> = self.stacks.iter().map(id).collect();
        let pairs: Vec<_> = self.stacks.iter().copied().flat_map(needs).collect();
        Diagram::new(names, pairs)
    }

    pub(crate) fn order(&self, mode: PlanMode) -> Option<Diagram> {
        let pairs = self.consumer.graph.order_among(&self.stacks);
        Diagram::small(pairs.map(|(first, then)| match mode {
            PlanMode::Normal => (first, then),
            PlanMode::Destroy => (then, first),
        }))
    }
}
