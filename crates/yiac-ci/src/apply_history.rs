//! Reads the records back, and asks GitHub what it takes to confirm them.

use std::collections::BTreeSet;

use yiac_error::Error;
use yiac_github::{Client, Cursor};
use yiac_pipeline::{ApplyHistory, HISTORY_TASK, Lead, Purpose, Reach, Stored, Trust, Witness};
use yiac_types::CommitId;

use crate::context::{Job, PROOF};

// Anyone who can push a branch can write any number of records. Past these limits a record stays a hint, which is safe.
const MAX_WITNESSES: usize = 40;
const MAX_PUSH_PAGES: usize = 10;
/// How far a confirmed `complete` record is looked for, behind one that is not.
const MAX_PAGES_BEHIND_HINT: u32 = 5;

struct Inquiry<'a> {
    job: &'a Job<'a>,
    github: &'a Client,
    trust: Trust,
    push_pages: usize,
    older_pushes: Option<Cursor>,
}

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
    let mut inquiry = Inquiry {
        job,
        github,
        trust,
        push_pages: 0,
        older_pushes: None,
    };
    let mut history = inquiry.read_records().await?;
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
    async fn read_records(&mut self) -> Result<ApplyHistory, Error> {
        let (mut records, mut page) = (Vec::new(), 1);
        loop {
            let (deployments, has_older) = self
                .github
                .records(&self.job.scope.below(HISTORY_TASK), page)
                .await?;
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

    async fn witness(&self, id: u64) -> Result<Option<Witness>, Error> {
        let Some(run) = self
            .github
            .run(id)
            .await?
            .filter(|run| self.trust.is_ours(run))
        else {
            return Ok(None);
        };
        let (start, mut proofs) = (
            format!("proof-{}-", self.job.scope.artifacts()),
            BTreeSet::new(),
        );
        for artifact in self
            .github
            .artifacts(id)
            .await?
            .iter()
            .filter(|it| it.name.starts_with(&start))
        {
            let bytes = self
                .github
                .artifact_file(artifact, PROOF)
                .await?
                .unwrap_or_default();
            proofs.extend(serde_json::from_slice::<Vec<String>>(&bytes).unwrap_or_default());
        }
        Ok(Some(Witness { run, proofs }))
    }

    /// Reads back through the default branch's pushes until each of `commits` is among them, or there are no more.
    async fn find_tips(&mut self, commits: impl Iterator<Item = &CommitId>) -> Result<(), Error> {
        let wanted: BTreeSet<_> = commits
            .filter(|commit| yiac_config::is_commit(commit))
            .collect();
        while !wanted.iter().all(|commit| self.trust.was_tip(commit))
            && (self.push_pages == 0
                || (self.older_pushes.is_some() && self.push_pages < MAX_PUSH_PAGES))
        {
            let (pushes, older) = self
                .github
                .pushes(&self.trust.default_branch, self.older_pushes.as_ref())
                .await?;
            self.trust.tips.extend(
                pushes
                    .into_iter()
                    .flat_map(|push| [push.after, push.before]),
            );
            self.trust.tips.dedup();
            (self.push_pages, self.older_pushes) = (self.push_pages + 1, older);
        }
        Ok(())
    }
}
