//! What the entries of the stack, and of its environment's other stacks, manage already.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_error::Error;
use yiac_exec::Target;
use yiac_stack::{StackGraph, entry_name};

use crate::Import;
use crate::object::{Object, Source, Wanted};
use crate::secrets::KnownSecrets;

/// One object that an entry has applied, or is about to import.
pub struct Managed {
    /// The last part of its stack's ID, unless that is the stack to import into.
    pub stack: Option<String>,
    /// Whether that stack may be read, which it may not if it applies after this one.
    pub is_readable: bool,
    /// As a reference spells it.
    pub entry: String,
    /// `TYPE.NAME` of its resource inside the entry's module.
    pub inner: String,
    pub kind: String,
    pub values: Value,
}

impl Managed {
    /// `None` unless the object was read for an entry's `import_id`.
    pub fn of_declared(object: &Object) -> Option<Self> {
        let Source::Declared(entry) = &object.wanted.source else {
            return None;
        };
        Some(Self {
            stack: None,
            is_readable: true,
            entry: entry.clone(),
            inner: format!("{}.this", object.kind()),
            kind: object.kind().to_owned(),
            values: object.values.clone(),
        })
    }

    pub fn name(&self) -> String {
        let stack = self.stack.as_ref().map(|it| format!("{it}:"));
        stack.unwrap_or_default() + &self.entry
    }
}

/// Reads the states of the environment's YAML stacks, and learns their secrets. Also gives what the stack imports and has not applied.
pub async fn applied(
    import: &Import<'_>,
    secrets: &mut KnownSecrets,
) -> Result<(Vec<Managed>, Vec<Wanted>), Error> {
    let (consumer, graph) = (import.consumer, &import.consumer.graph);
    let own = graph.find(import.stack);
    let environment = import.stack.rsplit_once('/').map_or("", |it| it.0);
    let stacks = (0..graph.stacks.len()).filter(|&at| {
        let stack = &graph.stacks[at];
        stack.environment().as_str() == environment
            && stack.source.existing().is_none()
            && stack.entry_count() > 0
    });
    let session = import.session(consumer, import.host);
    let read = session.each(stacks, async |at| {
        let opened = session.open(&Target::new(consumer, at)).await;
        opened.map(|it| (at, it.objects()))
    });
    let mut managed = Vec::new();
    for state in read.await {
        let (at, objects) = state?;
        let stack = &graph.stacks[at];
        let declared = BTreeSet::from_iter(stack.entries());
        let is_readable = own.is_none_or(|own| own == at || !follows(graph, at, own));
        for (address, values, marks) in objects {
            let kind = address.rsplit('.').nth(1).unwrap_or_default();
            secrets.learn(kind, &values, &marks);
            let Some((entry, inner)) = entry_name(&address).filter(|it| declared.contains(&it.0))
            else {
                continue;
            };
            managed.push(Managed {
                stack: stack
                    .id
                    .rsplit('/')
                    .next()
                    .filter(|_| Some(at) != own)
                    .map(str::to_owned),
                is_readable,
                entry,
                inner: inner.to_owned(),
                kind: kind.to_owned(),
                values,
            });
        }
    }
    let imports = own
        .into_iter()
        .flat_map(|at| graph.stacks[at].declared_imports());
    let is_applied = |entry: &str| {
        managed
            .iter()
            .any(|it| it.stack.is_none() && it.entry == entry)
    };
    let waiting = imports
        .filter(|it| !is_applied(&it.entry))
        .map(|it| Wanted {
            kind: it.kind,
            ids: vec![it.id.to_owned()],
            labels: Vec::new(),
            module: None,
            source: Source::Declared(it.entry),
        });
    let waiting = waiting.collect();
    Ok((managed, waiting))
}

/// Whether the stack at `later` applies after the one at `earlier`.
fn follows(graph: &StackGraph, later: usize, earlier: usize) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![later]);
    while let Some(next) = pending.pop() {
        pending.extend(
            graph.stacks[next]
                .needs
                .keys()
                .filter(|&&it| seen.insert(it)),
        );
    }
    seen.contains(&earlier)
}
