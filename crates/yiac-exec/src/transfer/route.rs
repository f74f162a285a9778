//! All that moves from one stack to one other, and what each step makes of the two states.

use std::collections::BTreeMap;

use yiac_engine::{Flavor, State, StoredObject};
use yiac_error::{Error, place};
use yiac_plan::{Problem, Redactor, Safe};
use yiac_stack::{BY_FORGET_AND_IMPORT, Stack, StackGraph, Transfer, Transit, is_within};

use crate::Target;
use crate::explain::entry_label;

pub(super) struct Route<'t> {
    graph: &'t StackGraph,
    pub source: usize,
    pub destination: usize,
    pub transfers: Vec<&'t Transfer>,
}

/// Blocks a stack, and points at the `moved_from` that is the reason.
pub(super) fn refusal(transfer: &Transfer, message: String, help: &str) -> Error {
    let problem = Problem {
        place: Some(place(&transfer.span)),
        ..Problem::new(message, help)
    };
    Error::Blocked(problem.into())
}

/// What people call the object that has this address in `stack`.
pub(super) fn label(stack: &Stack, address: &str) -> String {
    match stack.source.existing() {
        Some(_) => address.to_owned(),
        None => entry_label(address),
    }
}

impl<'t> Route<'t> {
    /// Those that start or end at a stack.
    pub fn all(target: &Target<'t>) -> Vec<Self> {
        let (graph, mut by_ends) = (&target.consumer.graph, BTreeMap::<_, Vec<_>>::new());
        for transfer in graph.transfers_of(target.at) {
            let ends = (transfer.source, transfer.destination);
            by_ends.entry(ends).or_default().push(transfer);
        }
        let route = |((source, destination), transfers)| Self {
            graph,
            source,
            destination,
            transfers,
        };
        by_ends.into_iter().map(route).collect()
    }

    /// The place of the stack that is not at `at`.
    pub fn other_end(&self, at: usize) -> usize {
        match self.source == at {
            true => self.destination,
            false => self.source,
        }
    }

    pub fn source_stack(&self) -> &'t Stack {
        &self.graph.stacks[self.source]
    }

    pub fn destination_stack(&self) -> &'t Stack {
        &self.graph.stacks[self.destination]
    }

    fn mark(&self) -> Transit {
        Transit::To(self.destination_stack().id.to_string())
    }

    fn arrival(&self) -> Transit {
        Transit::From(self.source_stack().id.to_string())
    }

    fn transfer_of(&self, original: &str) -> Option<&'t Transfer> {
        let mut all = self.transfers.iter().copied();
        all.find(|it| is_within(original, &it.from))
    }

    /// The transfer that takes what the source has at this address, marked or not.
    pub fn takes(&self, address: &str) -> Option<&'t Transfer> {
        match Transit::split(address) {
            Some((transit, original)) if transit == self.mark() => self.transfer_of(original),
            Some(_) => None,
            None => self.transfer_of(address),
        }
    }

    /// The transfer that brought what the destination has in transit at this address.
    pub fn brought(&self, address: &str) -> Option<&'t Transfer> {
        let (transit, original) = Transit::split(address)?;
        self.transfer_of(original)
            .filter(|_| transit == self.arrival())
    }

    /// Whether nothing declares what the source has at this address, and no stack takes it.
    pub fn is_unwanted(&self, address: &str) -> bool {
        let (stack, address) = (self.source_stack(), Transit::original(address));
        let transfers = self.graph.transfers_of(self.source);
        let transfers = transfers.filter(|it| it.source == self.source);
        let renames = stack.renames().map(|it| &it.from);
        let mut taken = transfers.map(|it| &it.from).chain(renames);
        !stack.declares(address) && !taken.any(|from| is_within(address, from))
    }

    /// Whether this output of the source goes with the entries that leave.
    pub fn takes_output(&self, name: &str) -> bool {
        let mut all = self.transfers.iter();
        all.any(|it| self.graph.is_export_of(it, name))
    }

    /// The objects that the source has yet to let go.
    pub fn leaving(&self, source: &State) -> Vec<(&'t Transfer, StoredObject)> {
        let with_transfer = |it: StoredObject| Some((self.takes(&it.address())?, it));
        source.objects().filter_map(with_transfer).collect()
    }

    /// The source after the first step.
    pub fn marked(&self, source: &State) -> State {
        let mark = self.mark().module();
        source.with_objects(source.objects().map(|mut object| {
            if self.takes(&object.address()).is_some() {
                object.move_into(&mark, &mark);
            }
            object
        }))
    }

    /// The destination after the second step. `engine` is the one that it runs on.
    pub fn copied(&self, source: &State, destination: &State, engine: Flavor) -> State {
        let mut copies = Vec::new();
        for (transfer, mut object) in self.leaving(source) {
            object.move_into(&self.arrival().module(), &self.mark().module());
            // The destination may use the address of an object that stays behind for something else.
            object.retain_dependencies(|it| self.transfer_of(it).is_some());
            if let Some((provider, _)) = object.provider() {
                let alias = self.graph.placement(transfer, &provider).alias;
                object.set_provider(alias.as_deref(), engine);
            }
            copies.push(object);
        }
        let addresses: Vec<_> = copies.iter().map(StoredObject::address).collect();
        let own = destination.objects();
        let own = own.filter(|it| !addresses.contains(&it.address()));
        destination.with_objects(own.chain(copies))
    }

    /// Whether the destination has a copy of all that the source has yet to let go.
    pub fn is_copied(&self, source: &State, destination: &State) -> bool {
        let mut leaving = self.leaving(source).into_iter();
        let held = self.held(destination);
        leaving.all(|(_, it)| {
            held.iter()
                .any(|own| own == Transit::original(&it.address()))
        })
    }

    /// The former addresses of the objects that the destination has in transit.
    fn held(&self, destination: &State) -> Vec<String> {
        let arrived = destination
            .addresses()
            .filter(|it| self.brought(it).is_some());
        arrived
            .map(|it| Transit::original(&it).to_owned())
            .collect()
    }

    /// The source after the last step.
    pub fn released(&self, source: &State) -> State {
        let staying = source.objects();
        let mut next =
            source.with_objects(staying.filter(|it| self.takes(&it.address()).is_none()));
        next.remove_outputs(|name| self.takes_output(name));
        next
    }

    /// Refuses a move that would change accounts, or put one object in the place of another.
    pub fn check(
        &self,
        source: &State,
        destination: &State,
        redactor: &Redactor,
    ) -> Result<(), Error> {
        let (held, leaving) = (self.held(destination), self.leaving(source));
        let in_destination: Vec<_> = destination.addresses().collect();
        let in_source: Vec<_> = leaving.iter().map(|(_, it)| it.address()).collect();
        for ((transfer, object), address) in leaving.iter().zip(&in_source) {
            let shown = self.shown(address, redactor);
            self.check_account(transfer, object, &shown)?;
            // Only a marked object has been copied, so an unmarked one at the same address was made later.
            let has_twin =
                held.contains(address) || in_source.contains(&self.mark().address(address));
            if has_twin || in_destination.iter().any(|it| is_within(it, &transfer.to)) {
                let message = format!(
                    "`{shown}` cannot move, because another object already has its place in `{}`",
                    self.destination_stack().id
                );
                let help = "Remove `moved_from` if the move has applied. To drop one of the two from its state, use `yiac run STACK -- state rm ADDRESS`.";
                return Err(refusal(transfer, message, help));
            }
        }
        Ok(())
    }

    fn check_account(
        &self,
        transfer: &Transfer,
        object: &StoredObject,
        shown: &Safe,
    ) -> Result<(), Error> {
        let Some((provider, alias)) = object.provider() else {
            return Ok(());
        };
        let old = self
            .source_stack()
            .account_behind(&provider, alias.as_deref());
        let new = self.graph.placement(transfer, &provider).account;
        match old.zip(new).filter(|(old, new)| old.id != new.id) {
            None => Ok(()),
            Some((old, new)) => {
                let message = format!(
                    "`{shown}` is in the account `{}`, and cannot move to an entry of the account `{}`",
                    old.name, new.name
                );
                let help =
                    format!("Give the entry that `account`. Or else {BY_FORGET_AND_IMPORT}.");
                Err(refusal(transfer, message, &help))
            }
        }
    }

    /// `STACK:LABEL`, for an object of the source.
    pub fn shown(&self, address: &str, redactor: &Redactor) -> Safe {
        let stack = self.source_stack();
        let label = redactor.address(&label(stack, Transit::original(address)));
        Safe::from_input(format!("{}:{label}", stack.id))
    }
}
