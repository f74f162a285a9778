//! Reads the records back, as far as a run needs them.

use yiac_error::Error;
use yiac_github::Client;
use yiac_pipeline::{ApplyHistory, HISTORY_TASK, Lead, Purpose, Reach, Stored, Trust};

use crate::context::Job;
use crate::inquiry::Inquiry;

// Anyone who can push a branch can write any number of records. Past these limits a record stays a hint, which is safe.
const MAX_WITNESSES: usize = 40;
const MAX_PUSH_PAGES: usize = 10;
/// How far a confirmed `complete` record is looked for, behind one that is not.
const MAX_PAGES_BEHIND_HINT: u32 = 5;

pub(super) async fn read(
    job: &Job<'_>,
    github: &Client,
    purpose: Purpose,
) -> Result<(ApplyHistory, Trust), Error> {
    let workflow = if purpose == Purpose::Scan {
        None
    } else {
        Some(job.own_run(github).await?.workflow_id)
    };
    let default_branch = job.trigger.default_branch()?.to_owned();
    let trust = Trust {
        own: job.run.clone(),
        workflow,
        default_branch,
        tips: Vec::new(),
        witnesses: [].into(),
    };
    let proofs = format!("proof-{}-", job.scope.artifacts());
    let mut inquiry = Inquiry::new(github, trust, proofs, MAX_PUSH_PAGES);
    let mut history = inquiry.read_records(&job.scope.below(HISTORY_TASK)).await?;
    if let (None, Some(workflow), Purpose::Apply | Purpose::Preview) =
        (&history.last, workflow, purpose)
    {
        let runs = github
            .latest_runs(workflow, &inquiry.trust.default_branch)
            .await?;
        history.follow_runs(&runs, &inquiry.trust);
    }
    inquiry
        .find_tips(
            history
                .commits()
                .into_iter()
                .chain(history.leads.iter().filter_map(Lead::commit)),
        )
        .await?;
    Ok((history, inquiry.trust))
}

impl Inquiry<'_> {
    async fn read_records(&mut self, task: &str) -> Result<ApplyHistory, Error> {
        let (mut records, mut page) = (Vec::new(), 1);
        loop {
            let (deployments, has_older) = self.github.records(task, page).await?;
            records.extend(
                deployments
                    .into_iter()
                    .map(|it| Stored::new(it.id, it.payload)),
            );
            records.sort_by_key(|stored| std::cmp::Reverse(stored.id));
            // A record that is stored between two requests moves another onto the next page too.
            records.dedup_by_key(|stored| stored.id);
            let mut reading = ApplyHistory::read(&records, &self.trust)?;
            while let Some(run) = reading
                .unasked
                .filter(|_| self.trust.witnesses.len() < MAX_WITNESSES)
            {
                let witness = self.witness(run).await?;
                if witness.is_some() {
                    let written = records
                        .iter()
                        .filter(|it| it.writer().is_some_and(|writer| writer.run == run));
                    self.find_tips(Vec::from_iter(written.flat_map(Stored::commits)).iter())
                        .await?;
                }
                self.trust.witnesses.insert(run, witness);
                reading = ApplyHistory::read(&records, &self.trust)?;
            }
            let is_enough = match reading.reach {
                Reach::Whole => true,
                Reach::WholeByHints => page >= MAX_PAGES_BEHIND_HINT,
                Reach::Partial => false,
            };
            if is_enough || !has_older {
                return Ok(reading.history);
            }
            page += 1;
        }
    }
}
