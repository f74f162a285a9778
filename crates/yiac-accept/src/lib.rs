//! `drift --accept`: makes the YAML say what the cloud has.
//!
//! `locate` traces each drifted value to a literal, which inside a module may be a guess. `trial` then keeps only the
//! edits that reach nothing else, and that a plan proves right. No file is written before that.

mod files;
mod fix;
mod locate;
mod outcome;
mod refusal;
mod trial;

use yiac_error::Error;
use yiac_exec::{Session, Target, unscanned};
use yiac_plan::{Report, Stage};

pub use files::Files;
pub use outcome::{Accepted, Left, Outcome};

/// Scans the targets, and works out the edits. The caller writes the outcome's `files`.
pub async fn accept(session: &Session<'_>, targets: Vec<Target<'_>>) -> Result<Outcome, Error> {
    let scan = async |target: Target| {
        let at = target.at;
        (at, session.scan_values(target).await)
    };
    let scans: fix::Scans = session.each(targets, scan).await.into_iter().collect();
    let (fixes, mut refused) = fix::gather(session, &scans);
    let tried = trial::run(session, &scans, fixes, &mut refused).await;
    if yiac_engine::is_interrupted() {
        return Err(Error::failed("interrupted, so nothing was edited", ""));
    }
    let mut left = Vec::new();
    let mut report = Report {
        stage: Stage::Drift,
        ..Report::default()
    };
    for (at, before) in &scans {
        let mut after = tried.scans.get(at).unwrap_or(before).clone();
        outcome::unmark_accepted(before, &mut after);
        after.findings.extend(outcome::advice(&tried.fixes, *at));
        left.extend(outcome::left_in(&after, *at, &refused));
        report.stacks.push(after);
    }
    report.settle_additions(unscanned(session, &report.stacks).await);
    left.extend(report.stacks.iter().flat_map(outcome::additions_in));
    Ok(Outcome {
        accepted: outcome::accepted(&tried.fixes, &scans),
        left,
        report,
        files: tried.files,
    })
}
