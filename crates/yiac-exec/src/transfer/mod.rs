//! Moves objects between two stacks' states, for a `moved_from` that names another stack.
//!
//! A plan writes no state, so both stacks get a *provisional* plan, as if the objects had been handed over. Whichever
//! stack applies first does the handover, and then plans again from the real state. See `handover` for the steps.
//!
//! The handover leaves the objects at a `Transit` address in the destination, from where an ordinary `moved` block takes
//! them to their entry. Each stack's plan is therefore the same before and after it, and the two may apply in any order.

mod borrow;
mod guards;
mod handover;
mod route;
mod terms;

use std::collections::BTreeSet;

use yiac_config::Freeze;
use yiac_engine::{PlanJson, PlanMode, State};
use yiac_error::Error;
use yiac_plan::{Change, Safe, StackReport};
use yiac_repo::Consumer;
use yiac_stack::Transit;
use yiac_types::StackId;

use crate::{Failure, Goal, Opened, Session, Target};
use route::{Route, label};

pub(crate) use borrow::Incoming;
pub(crate) use guards::{check_plan, refuse_awaited, refuse_unfinished};
pub(crate) use handover::finish_handovers;

/// What a stack's plan takes as done, although the states do not have it yet.
#[derive(Default)]
pub(crate) struct Assumed<'t> {
    /// The routes on which its state still has objects to hand over.
    outgoing: Vec<Route<'t>>,
    /// The stacks at the other end of those routes, and of the routes on which objects are still to come.
    partners: Vec<Target<'t>>,
}

impl<'t> Assumed<'t> {
    /// Such a plan must never be applied: a source's would destroy what it hands over.
    pub fn is_provisional(&self) -> bool {
        !self.partners.is_empty()
    }

    pub fn frozen_partner(&self, head: &Consumer) -> Result<Option<(&'t StackId, Freeze)>, Error> {
        for partner in &self.partners {
            if let Some(freeze) = partner.freeze(head)? {
                return Ok(Some((partner.id(), freeze)));
            }
        }
        Ok(None)
    }

    pub fn has_outgoing(&self) -> bool {
        !self.outgoing.is_empty()
    }

    /// Whether the object at this address of the stack is to be handed over.
    fn is_leaving(&self, address: &str) -> bool {
        self.outgoing.iter().any(|it| it.takes(address).is_some())
    }

    /// The state as it will be once the objects have left.
    pub fn trim_state(&self, state: State) -> State {
        if !self.has_outgoing() {
            return state;
        }
        state.with_objects(state.objects().filter(|it| !self.is_leaving(&it.address())))
    }

    /// The plan as it will be once the objects have left.
    pub fn trim(&self, plan: PlanJson) -> PlanJson {
        if !self.has_outgoing() {
            return plan;
        }
        let takes_output = |name: &str| self.outgoing.iter().any(|it| it.takes_output(name));
        plan.without(&|address| self.is_leaving(address), &takes_output)
    }
}

/// Reads the state at the other end of each of the stack's routes, and has its plan assume every handover done.
pub(crate) async fn assume_done<'t>(
    session: &Session<'_>,
    stack: &mut Opened<'t>,
    report: &mut StackReport,
) -> Result<(), Failure> {
    let target = stack.target().clone();
    let routes = Route::all(&target);
    if target.mode == PlanMode::Destroy {
        guards::refuse_stranded(stack, &[], report)?;
        return Ok(refuse_unfinished(stack)?);
    }
    guards::refuse_stranded(stack, &routes, report)?;
    let (mut assumed, mut expected) = (Assumed::default(), None::<State>);
    for route in routes {
        let partner = target.visit(route.other_end(target.at));
        let other = Opened::open(session, &partner).await?;
        // Either state may hold a copy of a secret that only the other marks, both before and after the handover.
        stack.learn_state_secrets(other.state());
        let (own, redactor) = (expected.as_ref().unwrap_or(stack.state()), stack.redactor());
        let is_source = route.source == target.at;
        let (ends, [source, destination]) = match is_source {
            true => ([&*stack, &other], [own, other.state()]),
            false => ([&other, &*stack], [other.state(), own]),
        };
        route.check(source, destination, &redactor)?;
        let not_found = guards::check_found(&route, source, destination, &redactor)?;
        let is_pending = !route.leaving(source).is_empty();
        if is_pending {
            terms::check(&route, ends)?;
            assumed.partners.push(partner);
        }
        if !is_source {
            if is_pending {
                let engine = stack.area().workspace.engine.flavor;
                expected = Some(route.copied(source, destination, engine));
            }
            stack.add_notes(not_found);
        } else if is_pending {
            let note = departure_note(&route, source);
            stack.add_notes([note]);
            assumed.outgoing.push(route);
        }
    }
    report.objects.partners = assumed.partners.iter().map(|it| it.id().clone()).collect();
    if target.goal == Goal::Change
        && report.freeze.is_none()
        && let Ok(Some((id, freeze))) = assumed.frozen_partner(session.consumer)
    {
        let sentence = freeze.sentence();
        let why = format!("A move writes the state of `{id}` too. {sentence}");
        report.freeze = Some(Safe::from_input(why));
    }
    stack.assume(assumed, expected);
    // The engine plans a move only with both of its addresses, and a handover takes every object at once.
    let is_moving = || stack.assumed().is_provisional() || refuse_unfinished(stack).is_err();
    if !target.focus.is_empty() && is_moving() {
        let message =
            "`--entry` and `--replace` cannot be used while a move between stacks is not finished";
        return Err(Error::blocked(message, "Apply the move first.").into());
    }
    Ok(())
}

fn departure_note(route: &Route, source: &State) -> Safe {
    let name = |from: &str| format!("`{}`", label(route.source_stack(), from));
    let leaving = route.leaving(source).into_iter();
    let names: BTreeSet<_> = leaving.map(|(transfer, _)| name(&transfer.from)).collect();
    Safe::from_input(format!(
        "Handed over to `{}`, and not destroyed: {}.",
        route.destination_stack().id,
        Vec::from_iter(names).join(", ")
    ))
}

/// Has each change that takes an object out of transit say `STACK:ADDRESS` for where it came from.
pub(crate) fn name_sources(changes: &mut [Change]) {
    for from in changes.iter_mut().filter_map(|it| it.moved_from.as_mut()) {
        if let Some((Transit::From(stack), address)) = Transit::split(from) {
            *from = Safe::from_input(format!("{stack}:{address}"));
        }
    }
}
