//! Keeps a plan from destroying, losing or doubling an object that moves between stacks.

use serde_json::Value;
use yiac_engine::{State, StoredObject};
use yiac_error::Error;
use yiac_plan::{Action, Plan, Redactor, Safe, StackReport};
use yiac_stack::{Transit, is_within};
use yiac_types::StackId;

use super::route::{Route, label, refusal};
use crate::explain::entry_label;
use crate::ownership::{resources, text};
use crate::{Failure, Opened, Prepared, Session, Target};

const FINISH_FIRST: &str = "Put the move's `moved_from` back if it is gone, and apply both stacks. To undo the move after that, move the entry back in the same way.";

fn half_moved(transit: &Transit, address: &str, redactor: &Redactor) -> Error {
    let way = match transit {
        Transit::To(stack) => format!("to `{stack}`"),
        Transit::From(stack) => format!("from `{stack}`"),
    };
    let address = redactor.address(address);
    Error::blocked(
        format!("the move of `{address}` {way} is not finished, so this could destroy it"),
        FINISH_FIRST,
    )
}

/// Refuses a stack whose state has an object in transit that none of `routes` takes further, as after a revert.
pub(super) fn refuse_stranded(
    stack: &Opened,
    routes: &[Route],
    report: &mut StackReport,
) -> Result<(), Error> {
    let is_claimed = |address: &String| {
        routes
            .iter()
            .any(|route| match route.source == stack.target().at {
                true => route.takes(address).is_some(),
                false => route.brought(address).is_some(),
            })
    };
    let addresses = stack.state().addresses().filter(|it| !is_claimed(it));
    let addresses: Vec<_> = addresses.collect();
    let stranded: Vec<_> = addresses
        .iter()
        .filter_map(|it| Transit::split(it))
        .collect();
    let Some((first, first_address)) = stranded.first() else {
        return Ok(());
    };
    let redactor = stack.redactor();
    for (transit, address) in &stranded {
        if let Transit::From(source) = transit {
            let object = (StackId::new(source), redactor.address(address));
            report.objects.stranded.push(object);
        }
    }
    Err(half_moved(first, first_address, &redactor))
}

/// For work that cannot allow for a move: a destroy, and the engine's own commands.
pub(crate) fn refuse_unfinished(stack: &Opened) -> Result<(), Error> {
    let mut routes = Route::all(stack.target());
    routes.retain(|it| it.source == stack.target().at);
    for address in stack.state().addresses() {
        let leaving = routes.iter().find(|it| it.takes(&address).is_some());
        let leaving = leaving.map(|it| Transit::To(it.destination_stack().id.to_string()));
        let in_transit = Transit::split(&address).map(|(transit, _)| transit);
        if let Some(transit) = in_transit.or(leaving) {
            let original = Transit::original(&address);
            return Err(half_moved(&transit, original, &stack.redactor()));
        }
    }
    Ok(())
}

/// The engine alone would make anew what another stack has yet to hand over.
pub(crate) async fn refuse_awaited(
    session: &Session<'_>,
    stack: &Opened<'_>,
) -> Result<(), Failure> {
    let target = stack.target();
    for route in Route::all(target)
        .iter()
        .filter(|it| it.destination == target.at)
    {
        let source = Opened::open(session, &target.visit(route.source)).await?;
        if let Some((transfer, object)) = route.leaving(source.state()).first() {
            let shown = route.shown(&object.address(), &source.redactor());
            let message = format!("the move of `{shown}` is not finished");
            return Err(refusal(transfer, message, "Finish it with `yiac apply`.").into());
        }
    }
    Ok(())
}

/// Gives a note for each transfer that finds nothing to move. If the source has dropped something of the entry's type
/// that nobody takes, the name is probably misspelt, and that is an error.
pub(super) fn check_found(
    route: &Route,
    source: &State,
    destination: &State,
    redactor: &Redactor,
) -> Result<Vec<Safe>, Error> {
    let (stack, mut notes) = (route.source_stack(), Vec::new());
    // A new environment gets the same YAML as an old one, and has nothing to move.
    for transfer in route.transfers.iter().filter(|_| source.has_resources()) {
        let is_former = |address: &str| is_within(Transit::original(address), &transfer.from);
        let has_arrived = |address: String| {
            is_within(&address, &transfer.to)
                || (route.brought(&address).is_some() && is_former(&address))
        };
        if source.addresses().any(|it| is_former(&it)) || destination.addresses().any(has_arrived) {
            continue;
        }
        let nothing = format!(
            "`moved_from` names `{}`, which is not in the state of `{}`, so `{}` is created",
            label(stack, &transfer.from),
            stack.id,
            entry_label(&transfer.to)
        );
        let is_meant = |it: &String| transfer.could_take(it) && route.is_unwanted(it);
        if let Some(dropped) = source.addresses().find(is_meant) {
            let dropped = route.shown(&dropped, redactor);
            let message = format!("{nothing}, while `{dropped}` is no longer declared");
            let help = "Correct `moved_from`, or remove it if this is no move.";
            return Err(refusal(transfer, message, help));
        }
        notes.push(Safe::from_input(format!("{nothing}.")));
    }
    Ok(notes)
}

/// Refuses a plan in which a move does not end with the same object in the destination alone.
pub(crate) fn check_plan(stack: &Prepared, plan: &Plan) -> Result<(), Error> {
    for resource in resources(plan) {
        if let Some((transit, address)) = Transit::split(text(resource, "address")) {
            let message = match transit {
                Transit::From(source) => format!(
                    "no entry takes `{source}:{}`, so this would destroy it",
                    plan.redactor.address(address)
                ),
                marked => return Err(half_moved(&marked, address, &plan.redactor)),
            };
            let help = "Name it in a `moved_from` with its key, such as `[0]`, or leave it out of the move.";
            return Err(Error::blocked(message, help));
        }
    }
    refuse_unsure_delete(stack, plan)?;
    for route in Route::all(stack.target()) {
        match route.source == stack.target().at {
            true => refuse_still_declared(&route, plan)?,
            false => refuse_vanished(&route, stack.state(), plan)?,
        }
    }
    Ok(())
}

/// A run that selects some stacks goes on despite errors in the others, where a `moved_from` may claim the object.
fn refuse_unsure_delete(stack: &Prepared, plan: &Plan) -> Result<(), Error> {
    let Target { consumer, at, .. } = *stack.target();
    let mut changes = plan.changes.iter();
    let deleted = changes.find(|it| it.action == Action::Delete && !it.is_output);
    let Some((deleted, error)) =
        deleted.and_then(|it| Some((it, consumer.graph.error_hiding_transfers(at)?)))
    else {
        return Ok(());
    };
    Err(Error::blocked(
        format!(
            "this deletes `{}`, but the error at {} may hide a `moved_from` that takes it",
            deleted.label, error.span
        ),
        "Correct that error, which `yiac validate` shows.",
    ))
}

/// An existing stack may declare an object inside a module, where only its plan shows that.
fn refuse_still_declared(route: &Route, plan: &Plan) -> Result<(), Error> {
    let addresses =
        resources(plan).flat_map(|it| [text(it, "address"), text(it, "previous_address")]);
    for address in addresses {
        if let Some(transfer) = route.takes(address) {
            let message = format!(
                "`{}` moves to `{}`, but is still declared",
                route.shown(address, &plan.redactor),
                route.destination_stack().id
            );
            let help = "Remove it from this stack's code, or remove the `moved_from`.";
            return Err(refusal(transfer, message, help));
        }
    }
    Ok(())
}

/// A provider that looks in another account or region finds nothing, and the engine then drops the object unasked.
fn refuse_vanished(route: &Route, state: &State, plan: &Plan) -> Result<(), Error> {
    // A file in a work folder is gone on every fresh runner.
    let is_lasting = |it: &StoredObject| !it.is_deposed() && !it.kind().starts_with("local_");
    for object in state.objects().filter(is_lasting) {
        let address = object.address();
        let is_found = |resource: &Value| {
            let found = &resource["change"]["before"];
            // Another account may have an object of the same name.
            let is_same = object
                .attribute("arn")
                .is_none_or(|arn| arn.is_null() || found["arn"] == arn);
            resource["previous_address"] == address && !found.is_null() && is_same
        };
        if let Some(transfer) = route.brought(&address)
            && !resources(plan).any(is_found)
        {
            let message = format!(
                "`{}` cannot move, because this stack's provider does not find it",
                route.shown(&address, &plan.redactor)
            );
            let help = "Give both stacks the same account, region and provider settings. If the object no longer exists, drop it from the state that has it, with `yiac run STACK -- state rm ADDRESS`.";
            return Err(refusal(transfer, message, help));
        }
    }
    Ok(())
}
