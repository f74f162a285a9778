//! The one plan function, which every command and every job calls.

mod focus;
mod refresh;
mod state_only;

use backon::{ExponentialBuilder, Retryable};
use yiac_config::Refresh;
use yiac_engine::{PlanMode, StateLocking};
use yiac_error::{Error, stop};
use yiac_plan::{Plan, Safe, StackReport, Status};

use crate::inputs::has_lookups;
use crate::state::{check_planned_workspace, check_relocation, doubt_adoption};
use crate::{
    Failure, Goal, Opened, Planned, Prepared, Scope, Session, Target, Tenants, drift, explain,
    hooks, ownership, quota, transfer,
};

pub use focus::share_out;
pub(crate) use focus::unmatched;
pub(crate) use refresh::Unrefreshed;
pub(crate) use state_only::StateOnly;

/// Two more tries after a transient failure: after one second, and after two.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new().with_max_times(2);

pub(crate) async fn plan<'t>(session: &Session<'_>, mut target: Target<'t>) -> Planned<'t> {
    let _no_handover = match target.consumer.graph.transfers_of(target.at).next() {
        Some(_) => Some(session.handovers().read().await),
        None => None,
    };
    let (mut report, mut saved) = plan_patiently(session, &target).await;
    // The approved plan may have seen drift that this one did not look for.
    if let Scope::Approved(approved) = target.refresh
        && saved.as_ref().is_some_and(|it| it.skipped_refreshes() > 0)
        && (report.status != approved.status || report.approval_key() != approved.approval_key())
    {
        drop(saved);
        session.say(target.id(), "refreshing everything");
        target.refresh = Scope::Chosen(Refresh::All);
        (report, saved) = plan_patiently(session, &target).await;
    }
    session.finish(&report);
    Planned::new(target, report, saved)
}

/// Tries again after a passing failure. Whatever stops the stack is in the report.
pub(crate) async fn plan_patiently<'t>(
    session: &Session<'_>,
    target: &Target<'t>,
) -> (StackReport, Option<Prepared<'t>>) {
    let mut blank = StackReport::new(target.id());
    if let Ok(resolved) = target.resolved() {
        (blank.production, blank.state) = (resolved.production, resolved.backend.location());
    }
    blank.fingerprint = target
        .consumer
        .graph
        .fingerprint(target.at)
        .unwrap_or_default();
    blank.loosened = session.gates().loosened(target);
    if let (Goal::Change, Ok(Some(freeze))) = (target.goal, target.freeze(session.consumer)) {
        blank.freeze = Some(Safe::from_input(freeze.sentence()));
    }
    blank.hooks = hooks::of(target);
    blank.focus = target.focus.clone();
    let attempt = || async {
        let mut report = blank.clone();
        match try_plan(session, target, &mut report).await {
            Ok(saved) => Ok((report, saved)),
            Err(failure) => Err((report, failure)),
        }
    };
    let outcome = attempt
        .retry(RETRIES)
        .when(|(_, failure)| failure.is_transient)
        .notify(|_, _| session.say_of(target, "trying again after a passing failure"))
        .await;
    outcome.unwrap_or_else(|(mut report, failure)| {
        stop(&mut report, &failure.error);
        (report, None)
    })
}

/// Fills in `report`, and gives the stack if it holds a whole saved plan.
async fn try_plan<'t>(
    session: &Session<'_>,
    target: &Target<'t>,
    report: &mut StackReport,
) -> Result<Option<Prepared<'t>>, Failure> {
    let mut opened = Opened::open(session, target).await?;
    refuse_stranded_state(&opened)?;
    check_relocation(session, &mut opened).await?;
    transfer::assume_done(session, &mut opened, report).await?;
    let (is_deleted, has_resources) = (
        target.is_deleted(session.consumer),
        opened.state().has_resources(),
    );
    if target.mode == PlanMode::Destroy && !has_resources {
        if is_deleted && !opened.state().was_written() {
            report.cautions.push(Safe::from_input(format!(
                "There is no state at {}, so nothing is destroyed. If this stack was ever applied, its resources may still exist, and nothing tracks them.",
                report.state
            )));
        }
        report.planned(Vec::new(), Vec::new());
        return Ok(None);
    }
    if is_deleted {
        let tenants = Tenants::of(target, opened.state(), session.consumer);
        tenants.that_remain(session, target).await.refuse(target)?;
    }
    let mut stack = opened.prepare(session).await?;
    *stack.addresses_mut() = focus::addresses(&stack)?;
    if target.goal == Goal::Acceptance {
        drift::learn_all_secrets(session, &mut stack);
    }
    stack
        .stand_in_for_state()
        .await
        .map_err(|error| stack.explain(session, &error))?;

    let awaited: Vec<_> = stack
        .inputs()
        .awaited()
        .iter()
        .map(|id| format!("`{id}`"))
        .collect();
    let wait = format!(
        "It needs values that {} must apply first.",
        awaited.join(" and ")
    );
    // A preview leaves the awaited values unknown, to show the stack's other changes.
    let is_preview = !awaited.is_empty()
        && has_resources
        && target.mode == PlanMode::Normal
        && stack.leave_missing_values_unknown()?;
    let locking = if is_preview {
        StateLocking::Unlocked
    } else {
        session.locking()
    };
    if awaited.is_empty() {
        hooks::before_plan(session, &stack).await?;
    }
    let saved = stack.save_plan(session, locking).await;
    check_planned_workspace(&stack)?;
    if !matches!(saved, Ok(None)) {
        report.warnings = stack.warnings();
    }
    let plan = match saved {
        Ok(Some(plan)) => plan,
        // A preview may fail only because a module cannot plan with an unknown value, as in `for_each`.
        Err(failure) if !is_preview => return Err(failure),
        Ok(None) | Err(_) if has_resources => {
            report.wait(&format!(
                "{wait} Until then, its other changes cannot be shown."
            ));
            return Ok(None);
        }
        Ok(None) | Err(_) => {
            report.wait(&wait);
            return Ok(None);
        }
    };
    focus::check(&stack, &plan)?;
    transfer::check_plan(&stack, &plan)?;
    let plan = ownership::import_the_rest(session, &mut stack, plan).await?;
    refuse_destroying_forgotten(&stack, &plan)?;
    review(session, &stack, plan, report).await;
    if is_preview {
        report.postpone(&format!("{wait} It is planned again once they exist."));
        return Ok(None);
    }
    if target.goal == Goal::Change && report.status == Status::Unchanged {
        crate::outputs::report_unchanged(&stack, report);
        report.has_lookups = !report.reads.is_empty() && has_lookups(&stack).await;
    }
    Ok(Some(stack))
}

/// Records the plan in `report`, with all that the gates and our own checks say of it.
async fn review(session: &Session<'_>, stack: &Prepared<'_>, plan: Plan, report: &mut StackReport) {
    let target = stack.target();
    if stack.code().root().is_some() {
        report.notes = explain::rename_hints(&plan.changes);
    }
    report.notes.extend_from_slice(stack.notes());
    report.cautions.extend(target.focus.caution());
    if stack.skipped_refreshes() > 0 && !matches!(target.refresh, Scope::Approved(_)) {
        report.notes.push(refresh::note(stack.skipped_refreshes()));
    }
    if target.mode == PlanMode::Normal {
        report.reads = stack.inputs().reads().to_vec();
    }
    let shortfalls = quota::check(session.host, &plan, stack).await;
    match target.goal {
        Goal::Change => {
            let refusals = ownership::check(session.consumer, stack, &plan, report);
            let objection = doubt_adoption(stack, &plan, &report.state);
            session
                .gates()
                .judge_stack(target, stack.code(), plan, objection, report)
                .await;
            refusals.add_to(report);
        }
        Goal::DriftScan => {
            report.attachments = Some(drift::attachments(stack, &plan));
            report.planned(plan.changes, Vec::new());
        }
        Goal::Acceptance => {
            report.attachments = Some(drift::attachments(stack, &plan));
            report.planned(plan.changes.clone(), Vec::new());
            report.mismatches = drift::judged_mismatches(session, stack, plan).await;
        }
    }
    report.findings.extend(shortfalls);
}

fn refuse_stranded_state(stack: &Opened) -> Result<(), Error> {
    let Some(path) = stack.area().workspace.stranded_state() else {
        return Ok(());
    };
    let (id, path) = (stack.target().id(), path.display());
    Err(Error::blocked(
        format!("an earlier apply could not save its state, which is in {path}"),
        format!(
            "Save it with `yiac run {id} -- state push {path}`, unless that was done, and then delete it."
        ),
    ))
}

fn refuse_destroying_forgotten(stack: &Prepared, plan: &Plan) -> Result<(), Error> {
    let is_forgotten = |address: &str| {
        stack
            .code()
            .root()
            .is_some_and(|root| root.forgets(address))
    };
    match plan
        .changes
        .iter()
        .find(|it| it.destroys() && is_forgotten(&it.address))
    {
        Some(kept) => Err(Error::blocked(
            format!("`forget` names `{}`, but this would destroy it", kept.label),
            "Apply the `forget` first, and destroy the rest afterwards.",
        )),
        None => Ok(()),
    }
}
