//! A drift scan: the usual plan with no gates, less the drift that is known.

mod acceptance;
mod additions;
mod attachments;
mod expiring;

use yiac_config::Ignore;
use yiac_gates::names;
use yiac_plan::{Change, Safe, StackReport, Status};
use yiac_stack::is_within;

use crate::{Session, Target};

pub(crate) use acceptance::{judged_mismatches, learn_all_secrets};
pub(crate) use additions::attachments;
pub use additions::unscanned;

/// What is known of the code that a stack last applied.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LastApplied {
    /// The records show this very code applied, so every difference is drift.
    ThisCode,
    /// A difference may also be a change that has not been applied yet.
    Unknown,
}

pub(crate) async fn scan(
    session: &Session<'_>,
    target: Target<'_>,
    last_applied: LastApplied,
) -> StackReport {
    let ignored = target
        .resolved()
        .map_or(&[][..], |it| &it.settings.drift.ignore);
    let mut report = session.plan(target.clone()).await.into_report();
    if report.status == Status::Changes {
        sift(&mut report, last_applied, ignored);
    }
    if let Ok(resolved) = target.resolved() {
        let needs_approver = !session.consumer.graph.rules().waiver_approvers.is_empty();
        report.expiring = expiring::expiring(&resolved.settings, crate::today(), needs_approver);
    }
    if report.attachments.is_none() {
        report.attachments = additions::attachments_in_state(session, &target).await;
        session.finish(&report);
    }
    report
}

/// Whether the drift that these rules cover is still ignored, and the note that says so. `None` if there is no rule.
fn ruling<'a>(rules: impl Iterator<Item = &'a Ignore>, label: &str) -> Option<(bool, Safe)> {
    let has_expired = |rule: &Ignore| yiac_config::has_expired(&rule.expires, crate::today());
    let rule = rules.min_by_key(|rule| has_expired(rule))?;
    let state = if has_expired(rule) {
        "was ignored"
    } else {
        "is ignored"
    };
    Some((
        !has_expired(rule),
        Safe::from_input(format!(
            "Drift in `{label}` {state} until {}: {}",
            rule.expires, rule.reason
        )),
    ))
}

/// Keeps only the changes that are worth telling of.
fn sift(report: &mut StackReport, last_applied: LastApplied, ignored: &[Ignore]) {
    let mut changes = std::mem::take(&mut report.changes);
    let has_resources = |changes: &[Change]| changes.iter().any(|change| !change.is_output);
    // An output's value only follows its resources.
    if has_resources(&changes) {
        changes.retain(|change| !change.is_output || change.action != yiac_plan::Action::Update);
    }
    changes
        .iter_mut()
        .for_each(|change| change.is_outside |= last_applied == LastApplied::ThisCode);
    let covers = |rule: &Ignore, change: &Change| {
        let mut set = change
            .attributes
            .iter()
            .filter(|it| it.after != yiac_plan::Shown::Unknown);
        let is_confined = change.action == yiac_plan::Action::Update
            && set.all(|it| rule.attributes.iter().any(|name| is_within(&it.path, name)));
        change.is_outside
            && names(&rule.resource, &report.id, &change.names())
            && (rule.attributes.is_empty() || is_confined)
    };
    for mismatch in &mut report.mismatches {
        let change = changes.iter().find(|it| it.address == mismatch.address);
        let covers_value = |rule: &&Ignore| {
            let mut attributes = rule.attributes.iter();
            change.is_some_and(|it| names(&rule.resource, &report.id, &it.names()))
                && (rule.attributes.is_empty()
                    || attributes.any(|it| is_within(&mismatch.path, it)))
        };
        let ruling = ruling(ignored.iter().filter(covers_value), &mismatch.path);
        mismatch.is_outside &= !ruling.is_some_and(|(is_ignored, _)| is_ignored);
    }
    let mut notes = Vec::new();
    changes.retain(|change| {
        let (is_ignored, note) = ruling(
            ignored.iter().filter(|rule| covers(rule, change)),
            &change.label,
        )
        .unzip();
        notes.extend(note);
        is_ignored != Some(true)
    });
    if has_resources(&changes) {
        changes.retain(|change| !change.is_output);
    }
    report.notes = notes;
    report.planned(changes, Vec::new());
}
