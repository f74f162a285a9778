//! A drift scan: the usual plan with no gates, less the drift that is known.

mod additions;
mod attachments;

use yiac_config::Ignore;
use yiac_gates::names;
use yiac_plan::{Change, Safe, StackReport, Status};
use yiac_stack::is_within;

use crate::{Session, Target};

pub use additions::attachments;

impl Session<'_> {
    /// `is_applied` says that the records show this very code applied, so that every difference is drift.
    pub async fn scan(&self, target: Target<'_>, is_applied: bool) -> StackReport {
        let ignored = target
            .resolved()
            .map_or(&[][..], |it| &it.settings.drift.ignore);
        let mut report = self
            .plan(Target {
                is_judged: false,
                ..target.clone()
            })
            .await
            .report;
        if report.status == Status::Changes {
            sift(&mut report, is_applied, ignored);
        }
        if report.attachments.is_none() {
            report.attachments = self.attachments_in_state(&target).await;
            self.finish(&report);
        }
        report
    }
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

fn sift(report: &mut StackReport, is_applied: bool, ignored: &[Ignore]) {
    let mut changes = std::mem::take(&mut report.changes);
    let has_resources = |changes: &[Change]| changes.iter().any(|change| !change.is_output);
    // An output's value only follows its resources.
    if has_resources(&changes) {
        changes.retain(|change| !change.is_output || change.action != yiac_plan::Action::Update);
    }
    changes
        .iter_mut()
        .for_each(|change| change.is_outside |= is_applied);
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
