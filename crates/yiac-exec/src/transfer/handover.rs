//! Hands objects from one state to another, in three writes:
//!
//! 1. *Mark*: the source puts them in transit, where no plan may destroy them.
//! 2. *Copy*: the destination gets them, in transit too.
//! 3. *Release*: the source lets them go.
//!
//! The engine makes each write under that state's lock, and refuses it if the state has changed since it was read. After
//! any write, at least one state has each object, and starting again from the first step is safe.

use yiac_engine::State;
use yiac_error::Error;
use yiac_plan::{Safe, Status};

use super::route::Route;
use crate::plan::plan_patiently;
use crate::{Failure, Opened, Planned, Session, Target};

/// Turns a provisional plan into one that may be applied, or says why not. Any other plan stays as it is.
pub(crate) async fn finish_handovers<'t>(
    session: &Session<'_>,
    planned: Planned<'t>,
) -> Planned<'t> {
    if !planned.is_provisional() {
        return planned;
    }
    let target = planned.target().clone();
    let shown = planned.into_report();
    if let Err(failure) = hand_over_all(session, &target).await {
        let mut stopped = Planned::new(target, shown, None);
        stopped.refuse(&failure.error);
        stopped.add_notes([Safe::literal(
            "The move between stacks did not finish, and nothing else was applied. No object is lost, and the next apply goes on from here.",
        )]);
        session.finish(stopped.report());
        return stopped;
    }
    let mut planned = session.plan(target).await;
    let is_same = planned.report().approval_key() == shown.approval_key();
    if planned.report().status == Status::Changes && (!is_same || planned.is_provisional()) {
        let differences = yiac_plan::differences(&shown.changes, &planned.report().changes);
        let first = differences.first().map(|it| format!(" ({it})"));
        planned.refuse(&Error::blocked(
            format!(
                "The moved objects were handed over, but the plan then differed{}, so nothing else was applied.",
                first.unwrap_or_default()
            ),
            "Plan and apply again, which finishes the move.",
        ));
    }
    planned.add_notes(shown.notes);
    planned
}

async fn hand_over_all(session: &Session<'_>, target: &Target<'_>) -> Result<(), Failure> {
    let _alone = session.handovers().write().await;
    for route in Route::all(target) {
        hand_over(session, target, &route).await?;
    }
    Ok(())
}

async fn hand_over(
    session: &Session<'_>,
    target: &Target<'_>,
    route: &Route<'_>,
) -> Result<(), Failure> {
    let visit = async |at| Opened::open(session, &target.visit(at)).await;
    let mut source = visit(route.source).await?;
    if route.leaving(source.state()).is_empty() {
        return Ok(());
    }
    let mut destination = visit(route.destination).await?;
    source.learn_state_secrets(destination.state());
    destination.learn_state_secrets(source.state());
    route.check(source.state(), destination.state(), &source.redactor())?;
    for stack in [&source, &destination] {
        refuse_locked(session, stack).await?;
    }
    check_partner(session, target, route).await?;

    let (from, to) = (source.target().id(), destination.target().id());
    session.say(target.id(), &format!("moving objects from {from} to {to}"));
    let marked = route.marked(source.state());
    let marked = store(session, &source, &marked).await?;

    let engine = destination.area().workspace.engine.flavor;
    let copied = route.copied(&marked, destination.state(), engine);
    let copied = store(session, &destination, &copied).await?;
    if !route.is_copied(&marked, &copied) {
        let message = format!("the state of `{to}` lacks the objects that were just written to it");
        return Err(Error::failed(message, "Check its backend, and apply again.").into());
    }

    store(session, &source, &route.released(&marked)).await?;
    Ok(())
}

/// Plans the stack at the other end, which this run may have left out. If the move began while that stack cannot apply,
/// the objects would be stuck in transit, or be gone from a stack that still declares them.
async fn check_partner(
    session: &Session<'_>,
    target: &Target<'_>,
    route: &Route<'_>,
) -> Result<(), Error> {
    let partner = target.visit(route.other_end(target.at));
    session.say(
        target.id(),
        &format!("checking the plan of {}", partner.id()),
    );
    let (report, _) = plan_patiently(session, &partner).await;
    let what = match report.status {
        Status::Blocked => "is blocked",
        // A source may fail for the very objects that it is about to lose.
        Status::Failed if partner.at == route.destination => "fails",
        _ => return Ok(()),
    };
    let id = partner.id();
    Err(Error::blocked(
        format!("a move needs both stacks, and the plan of `{id}` {what}"),
        format!("Run `yiac plan {id}` to see why."),
    ))
}

/// A move does not begin while anyone else is at work on either state.
async fn refuse_locked(session: &Session<'_>, stack: &Opened<'_>) -> Result<(), Failure> {
    let Some(lock) = stack.lock(session).await? else {
        return Ok(());
    };
    let (id, holder) = (stack.target().id(), lock.holder.redact(&stack.redactor()));
    let message = format!("{holder} holds the lock on the state of `{id}`, which a move needs");
    let help = format!("Wait for that apply to end. If it is dead, run `yiac unlock {id}`.");
    Err(Error::blocked(message, help).into())
}

/// Writes a stack's state, and gives what its backend then has.
async fn store(session: &Session<'_>, stack: &Opened<'_>, next: &State) -> Result<State, Failure> {
    let workspace = &stack.area().workspace;
    let stored = async {
        workspace.adopt(next).await?;
        workspace.pull().await
    };
    stored.await.map_err(|error| stack.explain(session, &error))
}
