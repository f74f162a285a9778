//! The labels that say what a pull request's plan does.

use yiac_plan::{Report, Status};

/// Whether each of our labels belongs on the pull request. A label is left out if the report cannot tell.
pub fn labels(report: &Report) -> Vec<(&'static str, bool)> {
    let changes = || report.stacks.iter().flat_map(|stack| &stack.changes);
    let has_failed = report.worst() == Status::Failed;
    // A stack that was not planned may still do what its last plan did. One that only waits blocks nothing, though.
    let is_all_planned = !has_failed
        && report
            .stacks
            .iter()
            .all(|stack| stack.digest.is_some() && stack.status != Status::Waiting);
    let label = |name, is_wanted: bool, is_known: bool| {
        (is_wanted || is_known).then_some((name, is_wanted))
    };
    let labels = [
        label("yiac:changes", changes().next().is_some(), is_all_planned),
        label(
            "yiac:destroys",
            changes().any(yiac_plan::Change::destroys),
            is_all_planned,
        ),
        label(
            "yiac:blocked",
            report.count(Status::Blocked) > 0,
            !has_failed,
        ),
    ];
    labels.into_iter().flatten().collect()
}
