//! Lets a reader plan with the values of an entry that has yet to arrive in the stack that it reads.

use std::collections::BTreeMap;

use serde_json::Value;
use yiac_engine::{State, StoredObject};
use yiac_plan::Secrets;
use yiac_stack::{Crossing, Holder, Transit};

use super::route::Route;
use crate::inputs::held_by;
use crate::{Failure, Opened, Session, Target};

/// The states of the stacks from which entries that a reader needs are still to come, by their places in the graph.
pub(crate) struct Incoming(BTreeMap<usize, State>);

impl Incoming {
    /// `state` is that of the stack from which `reader` takes `crossings`, and does not export them.
    pub async fn read(
        session: &Session<'_>,
        reader: &Target<'_>,
        crossings: &[&Crossing],
        state: &State,
    ) -> Result<Self, Failure> {
        let (graph, mut sources) = (&reader.consumer.graph, BTreeMap::new());
        for (transfer, _) in crossings.iter().filter_map(|it| graph.former_holders(it)) {
            let has_arrived = state
                .addresses()
                .any(|it| yiac_stack::is_within(&it, &transfer.to));
            if !has_arrived && !sources.contains_key(&transfer.source) {
                let source = Opened::open(session, &reader.visit(transfer.source)).await?;
                sources.insert(transfer.source, source.into_state());
            }
        }
        Ok(Self(sources))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_secrets_to(&self, secrets: &mut Secrets) {
        self.0.values().for_each(|it| it.add_secrets_to(secrets));
    }

    /// The value as the source has it, or as the `destination` has it in transit.
    pub fn value(
        &self,
        reader: &Target,
        crossing: &Crossing,
        destination: &State,
    ) -> Option<Value> {
        let (transfer, holders) = reader.consumer.graph.former_holders(crossing)?;
        let source = self.0.get(&transfer.source)?;
        let routes = Route::all(&Target::new(reader.consumer, transfer.destination));
        let is_on_route = |it: &&Route| it.source == transfer.source;
        let route = routes.iter().find(is_on_route)?;
        let value = |holder: &Holder| {
            let Holder::Attribute { address, name } = holder else {
                return held_by(holder, source);
            };
            let leaving = route.leaving(source).into_iter().map(|(_, it)| it);
            let is_brought = |it: &StoredObject| route.brought(&it.address()).is_some();
            leaving
                .chain(destination.objects().filter(is_brought))
                .filter(|it| Transit::original(&it.address()) == address)
                .find_map(|it| it.attribute(name).filter(|value| !value.is_null()))
        };
        holders.iter().find_map(value)
    }
}
