//! Follows links between stacks, or between groups of them.

use std::collections::{BTreeMap, BTreeSet};

/// Who reads from whom.
pub(super) struct Links<T> {
    readers: BTreeMap<T, Vec<T>>,
    upstreams: BTreeMap<T, Vec<T>>,
}

impl<T: Copy + Ord> Links<T> {
    pub fn new() -> Self {
        Self {
            readers: BTreeMap::new(),
            upstreams: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, reader: T, upstream: T) {
        self.readers.entry(upstream).or_default().push(reader);
        self.add_for_loading(reader, upstream);
    }

    /// `upstream` must be loaded with `reader`, but nothing in it can change `reader`.
    pub fn add_for_loading(&mut self, reader: T, upstream: T) {
        self.upstreams.entry(reader).or_default().push(upstream);
    }

    /// These, and all that read from them at any remove.
    pub fn with_readers(&self, start: BTreeSet<T>) -> BTreeSet<T> {
        follow(&self.readers, start)
    }

    /// These, and all that they read from at any remove.
    pub fn with_upstreams(&self, start: BTreeSet<T>) -> BTreeSet<T> {
        follow(&self.upstreams, start)
    }
}

fn follow<T: Copy + Ord>(links: &BTreeMap<T, Vec<T>>, mut found: BTreeSet<T>) -> BTreeSet<T> {
    let mut pending = Vec::from_iter(found.iter().copied());
    while let Some(from) = pending.pop() {
        let next = links.get(&from).into_iter().flatten().copied();
        pending.extend(next.filter(|&it| found.insert(it)));
    }
    found
}
