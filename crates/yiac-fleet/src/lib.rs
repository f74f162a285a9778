//! The platform team's commands, which work on all consumers at once.

mod activity;
mod build;
mod compare;
mod compat;
mod credentials;
mod github_access;
mod inspect;
mod inventory;
mod notes;
mod rollout;
mod self_test;
mod trial;
mod usage_report;
mod version;

use std::path::Path;
use std::sync::Arc;

use yiac_config::Tree;
use yiac_error::Error;
use yiac_exec::Progress;
use yiac_host::Host;
use yiac_plan::Safe;

use inventory::Member;

pub use activity::Activity;
pub use compare::{ComparedStack, Effect};
pub use compat::{Compatibility, Judged, StacksToPlan};
pub use inspect::inspect;
pub use inventory::Role;
pub use notes::notes;
pub use rollout::{Candidate, Trial};
pub use self_test::{Answer, Assumption, self_test};
pub use trial::Participant;
pub use usage_report::Usage;

const CONSUMERS_AT_ONCE: usize = 5;

pub struct Fleet<'a> {
    pub inventory: &'a Path,
    /// This command's own.
    pub platform: Arc<dyn Tree>,
    /// The platform's repository, for its refs.
    pub checkout: &'a Path,
    pub host: &'a Host,
    pub progress: &'a dyn Progress,
}

impl Fleet<'_> {
    /// Results keep the inventory's order.
    async fn each<R>(&self, members: &[Member], work: impl AsyncFn(&Member) -> R) -> Vec<R> {
        let announced = async |member: &Member| {
            self.progress.step(member.name(), &Safe::literal("reading"));
            let result = work(member).await;
            self.progress.finish(member.name(), &Safe::literal("done"));
            result
        };
        yiac_host::parallel::each(members, CONSUMERS_AT_ONCE, announced).await
    }
}

fn scratch() -> Result<tempfile::TempDir, Error> {
    yiac_engine::private_temp().map_err(|error| Error::failed(error, ""))
}

/// Whether a file among the platform's policies has no effect on a plan.
fn is_idle(entry: &yiac_config::Entry) -> bool {
    entry.name.ends_with("_test.rego") || entry.name.ends_with(".md")
}

fn unless_interrupted() -> Result<(), Error> {
    if yiac_engine::is_interrupted() {
        Err(Error::failed("interrupted before it began", ""))
    } else {
        Ok(())
    }
}

/// Leaves the report in the job's summary too, if this is a job.
pub fn summarise(host: &Host, markdown: &str) -> Result<(), Error> {
    let end = markdown.floor_char_boundary(yiac_plan::SUMMARY_LIMIT);
    let written = host
        .var("GITHUB_STEP_SUMMARY")
        .map(|_| yiac_github::actions::add_summary(&markdown[..end]));
    written
        .unwrap_or(Ok(()))
        .map_err(|error| Error::failed(format!("cannot write the job's summary: {error}"), ""))
}
