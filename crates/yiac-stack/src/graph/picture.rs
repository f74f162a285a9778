//! What comes before what, by name, for pictures. Each pair has the earlier one first.

use std::collections::BTreeSet;

use crate::StackGraph;

impl StackGraph {
    /// A stack's entries, and what each uses. Another stack's entry is `STACK:TYPE.NAME`.
    pub fn entry_order(&self, at: usize) -> (Vec<String>, Vec<(String, String)>) {
        let (blocks, mut pairs) = (&self.stacks[at].blocks, Vec::new());
        for (key, block) in blocks {
            pairs.extend(block.uses.edges.iter().map(|edge| match edge.stack == at {
                true => (edge.key.to_string(), key.to_string()),
                false => (
                    format!("{}:{}", self.stacks[edge.stack].id, edge.key),
                    key.to_string(),
                ),
            }));
            let outputs = block
                .uses
                .outputs
                .iter()
                .map(|(from, name, _)| format!("{}:output.{name}", self.stacks[*from].id));
            pairs.extend(outputs.map(|output| (output, key.to_string())));
        }
        (
            blocks
                .keys()
                .map(ToString::to_string)
                .chain(self.stacks[at].entries())
                .collect(),
            pairs,
        )
    }

    /// The order among `stacks`, which are sorted, looking through the others.
    pub fn order_among<'a>(
        &'a self,
        stacks: &'a [usize],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        stacks.iter().flat_map(move |&at| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![at]);
            while let Some(next) = pending.pop() {
                let needs = self.stacks[next].needs.keys();
                pending.extend(
                    needs.filter(|need| seen.insert(**need) && stacks.binary_search(need).is_err()),
                );
            }
            let chosen = seen
                .into_iter()
                .filter(|need| stacks.binary_search(need).is_ok());
            chosen.map(move |need| (self.stacks[need].id.as_str(), self.stacks[at].id.as_str()))
        })
    }
}
