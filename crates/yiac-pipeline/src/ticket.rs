//! The ticket of a wave: the plans that reviewers are shown, and the apply jobs that may act on them.

use std::collections::BTreeMap;

use yiac_error::{Error, stop};
use yiac_plan::{Run, StackReport, Status};

use crate::approval::RERUN;
use crate::{
    Manifest, Pass, Reviewed, Safeguards, Sheet, Step, Work, compare_with_reviews, gather, hash_of, hold_back,
};

/// One wave's stacks, once its plan jobs have ended.
pub struct Wave<'a> {
    manifest: &'a Manifest,
    /// Counted from 0.
    number: usize,
    stacks: Vec<(&'a Work, StackReport)>,
}

impl<'a> Wave<'a> {
    pub fn new(manifest: &'a Manifest, sheets: &[Sheet], number: usize) -> Self {
        let mut reports = gather(&manifest.works, sheets, &manifest.run);
        yiac_plan::refuse_contested(&mut reports);
        hold_back(&manifest.works, &mut reports, number);
        let stacks = manifest.works.iter().zip(reports).filter(|(work, _)| work.wave == number).collect();
        Self { manifest, number, stacks }
    }

    /// The work that has something to apply, and that nothing has stopped so far.
    pub fn changing(&self) -> Vec<&'a Work> {
        self.stacks.iter().filter(|(_, report)| report.status == Status::Changes).map(|(work, _)| *work).collect()
    }

    /// Blocks each stack that may not apply, and gives the rest a pass. The ticket lacks its `started` records.
    pub fn issue_ticket(&mut self, run: &Run, safeguards: &Safeguards, reviews: &[Reviewed]) -> Sheet {
        let mut passes: BTreeMap<(&str, &str), Pass> = BTreeMap::new();
        for (work, report) in self.stacks.iter_mut().filter(|(_, report)| report.status == Status::Changes) {
            let admitted =
                safeguards.check(&work.guard).and_then(|it| Ok((it, compare_with_reviews(work, report, reviews)?)));
            let Ok((approvals, origin)) = admitted.map_err(|error| stop(report, &error)) else { continue };
            let environment = work.guard.github_environment.as_str();
            let runner = work.runner.as_deref().unwrap_or(&self.manifest.default_runner);
            let key = format!("{}-{}", self.number + 1, passes.len() + 1);
            let pass = passes.entry((environment, runner)).or_insert_with(|| Pass {
                key,
                environment: environment.into(),
                runner: runner.into(),
                earlier_approvals: approvals.to_vec(),
                stacks: BTreeMap::new(),
            });
            pass.stacks.insert(work.id.clone(), origin);
        }
        let reports = self.stacks.iter().map(|(_, report)| report.clone()).collect();
        Sheet { passes: passes.into_values().collect(), ..Sheet::new(run, Step::Review, reports) }
    }
}

/// The ticket that an apply job's matrix entry names by its hash, and that job's pass in it.
pub fn open_ticket(bytes: Option<&[u8]>, hash: &str, key: &str, run: &Run) -> Result<(Sheet, Pass), Error> {
    let ticket = bytes.filter(|it| hash_of(it) == hash).and_then(|it| serde_json::from_slice::<Sheet>(it).ok());
    let pass = ticket.as_ref().and_then(|ticket| ticket.passes.iter().find(|pass| pass.key == key)).cloned();
    match ticket.zip(pass) {
        None => {
            Err(Error::blocked("The approved report is missing, or is not the one that was shown.", "Re-run all jobs."))
        }
        // Approvals do not say which attempt they were for, so a ticket serves only the attempt that made it.
        Some((ticket, _)) if ticket.run != *run => {
            Err(Error::blocked("The approved plan belongs to another commit, run or attempt.", RERUN))
        }
        Some(found) => Ok(found),
    }
}
