//! The order in which stacks apply, for a pipeline's run and for `yiac apply` alike.

/// Stacks, each known by its place in some list, and which go before which.
pub struct ApplyOrder {
    /// For each stack, those that go before it.
    needs: Vec<Vec<usize>>,
    waves: Vec<usize>,
}

impl ApplyOrder {
    pub fn new(needs: Vec<Vec<usize>>) -> Self {
        let waves = yiac_stack::waves(&needs);
        Self { needs, waves }
    }

    /// The order of a destroy: each stack goes after those that need it.
    pub fn reversed(&self) -> Self {
        let mut users = vec![Vec::new(); self.needs.len()];
        for (at, needs) in self.needs.iter().enumerate() {
            for &need in needs {
                users[need].push(at);
            }
        }
        Self::new(users)
    }

    /// Waves count from 0. A stack's is one more than the latest that it needs, and the stacks of a cycle share one.
    pub fn wave_of(&self, at: usize) -> usize {
        self.waves[at]
    }

    pub fn wave_count(&self) -> usize {
        self.waves.iter().max().map_or(0, |last| last + 1)
    }

    /// The stacks that go before this one, less those that share a cycle with it.
    pub(crate) fn needs(&self, at: usize) -> impl Iterator<Item = usize> {
        let needs = self.needs[at].iter().copied();
        needs.filter(move |&need| self.waves[need] < self.waves[at])
    }

    pub(crate) fn has_cycle(&self) -> bool {
        (0..self.needs.len()).any(|at| self.needs(at).count() < self.needs[at].len())
    }

    /// For each stack, the unfinished one that holds it back: itself, or one that it needs, however far away.
    pub fn holders(&self, is_unfinished: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut earliest_first: Vec<_> = (0..self.needs.len()).collect();
        earliest_first.sort_by_key(|&at| self.waves[at]);
        let mut holders = vec![None; self.needs.len()];
        for at in earliest_first {
            holders[at] = if is_unfinished(at) {
                Some(at)
            } else {
                self.needs(at).find_map(|need| holders[need])
            };
        }
        holders
    }
}

#[cfg(test)]
mod tests {
    use super::ApplyOrder;

    #[test]
    fn an_unfinished_stack_holds_back_all_that_come_after_it_and_no_other() {
        // 0 needs 2, which needs 3. 1 stands alone.
        let order = ApplyOrder::new(vec![vec![2], vec![], vec![3], vec![]]);
        assert_eq!(
            order.holders(|at| at == 3),
            [Some(3), None, Some(3), Some(3)]
        );
        assert_eq!(order.holders(|at| at == 2), [Some(2), None, Some(2), None]);
        assert_eq!(
            order.reversed().holders(|at| at == 2),
            [None, None, Some(2), Some(2)]
        );
    }
}
