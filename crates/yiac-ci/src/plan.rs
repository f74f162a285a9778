//! A plan job: plans one batch with the plan identity.

use std::collections::BTreeMap;

use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{Phase, Progress, Session, Target};
use yiac_host::Host;
use yiac_pipeline::{Purpose, Reason, Sheet, Step, Work};
use yiac_plan::Report;
use yiac_repo::Consumer;

use crate::context::Job;

/// The commits that deleted stacks are planned from, and the one whose gates also judge the change.
pub(super) struct Sources<'a> {
    head: &'a Consumer,
    older: BTreeMap<String, Consumer>,
}

impl<'a> Sources<'a> {
    pub fn load(head: &'a Consumer, host: &Host, works: &[&Work]) -> Result<Self, Error> {
        let mut older = BTreeMap::new();
        for commit in works.iter().flat_map(|work| work.deleted_at.iter().chain(&work.base)) {
            if !older.contains_key(commit) {
                older.insert(commit.clone(), head.at_commit(commit, host)?);
            }
        }
        Ok(Self { head, older })
    }

    pub fn target(&self, work: &Work) -> Result<Target<'_>, Error> {
        let consumer = work.deleted_at.as_ref().map_or(self.head, |commit| &self.older[commit]);
        let at = consumer
            .estate
            .find(&work.id)
            .ok_or_else(|| Error::failed(format!("this checkout has no stack `{}`", work.id), ""))?;
        Ok(Target {
            destroy: work.deleted_at.is_some(),
            former: work.former.clone(),
            base: work.base.as_ref().map(|commit| &self.older[commit]),
            ..Target::new(consumer, at)
        })
    }
}

pub async fn plan(job: &Job<'_>, consumer: &Consumer, progress: &dyn Progress) -> Result<Report, Error> {
    let (manifest, key) = (job.manifest()?, job.matrix("key")?);
    let batch = manifest
        .batches
        .iter()
        .find(|batch| batch.key == key)
        .ok_or_else(|| Error::failed("the manifest has no such batch", ""))?;
    let works: Vec<_> = manifest.works.iter().filter(|work| batch.stacks.contains(&work.id)).collect();
    let sources = Sources::load(consumer, job.host, &works)?;
    let targets = works.iter().map(|work| sources.target(work)).collect::<Result<Vec<_>, _>>()?;
    let session = Session::new(consumer, job.host, progress, Phase::Plan, Machine::measure(targets.len(), None));
    let plan = async |(target, work): (Target, &&Work)| match manifest.purpose {
        Purpose::Scan => session.scan(target, work.reason == Reason::Scan).await,
        _ => session.plan(target).await.report,
    };
    let stacks = session.each(targets.into_iter().zip(&works), plan).await;
    let sheet = Sheet { secret_tags: job.secret_tags(), ..Sheet::new(&job.run, Step::Plan, stacks) };
    job.write(&format!("plan-{key}.json"), &sheet)?;
    Ok(Report { stacks: sheet.stacks, ..Report::default() })
}
