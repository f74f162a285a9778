//! Gathers, from git and from the records, what a run's commit is compared with.

use yiac_error::Error;
use yiac_github::Client;
use yiac_pipeline::{
    Applying, Baseline, ComparedWith, Discovery, Manifest, MergeTarget, Purpose, Recorded,
    Standing, killed,
};
use yiac_repo::baseline::{GitHistory, since};
use yiac_repo::{Consumer, Git};
use yiac_types::CommitId;

use crate::context::Job;
use crate::{apply_history, records};

/// How many merges back the reviewed plans are looked for.
const MAX_MERGES: &str = "--max-count=10";

pub(super) struct Comparer<'a> {
    pub job: &'a Job<'a>,
    pub consumer: &'a Consumer,
    pub discovery: &'a Discovery<'a>,
}

impl Comparer<'_> {
    /// For a run that applies, it also puts the merges that the run covers in the manifest.
    pub async fn gather(&self, manifest: &mut Manifest) -> Result<ComparedWith, Error> {
        if manifest.purpose == Purpose::Propose {
            return self.merge_base(manifest).await;
        }
        let (job, github) = (self.job, self.job.github()?);
        let unfinished = records::unfinished_jobs(job, &github).await?;
        let recorded = self.recorded(&github, manifest, &unfinished).await?;
        let mut standing = Standing::default();
        if manifest.applies() {
            let tip = self.git().fetch_branch(job.trigger.default_branch()?)?;
            standing = Standing::find(&self.commits(), &recorded.history, &job.run.commit, &tip)?;
            manifest.commits = self.merges(&recorded)?;
        }
        Ok(ComparedWith::LastApply { recorded, standing })
    }

    fn git(&self) -> Git<'_> {
        self.consumer.git(self.job.host)
    }

    fn commits(&self) -> GitHistory<'_> {
        GitHistory {
            consumer: self.consumer,
            host: self.job.host,
        }
    }

    async fn merge_base(&self, manifest: &Manifest) -> Result<ComparedWith, Error> {
        let (job, git) = (self.job, self.git());
        git.deepen()?;
        let target = match job.trigger.merge_target()? {
            MergeTarget::Commit(commit) => git.commit(commit).or_else(|| git.fetch(commit).ok()),
            MergeTarget::Branch(branch) => Some(git.fetch_branch(branch)?),
        };
        let baseline = since(
            self.consumer,
            job.host,
            target.as_ref(),
            self.discovery.head,
        )?;
        let mut recorded = None;
        if job.trigger.is_plannable_pull() {
            let github = job.github()?;
            let unfinished = records::unfinished_jobs(job, &github).await?;
            if self.discovery.needs_records(&unfinished) {
                recorded = Some(self.recorded(&github, manifest, &unfinished).await?);
            }
        }
        Ok(ComparedWith::MergeBase { baseline, recorded })
    }

    async fn recorded(
        &self,
        github: &Client,
        manifest: &Manifest,
        unfinished: &[Applying],
    ) -> Result<Recorded, Error> {
        let (history, trust) = apply_history::read(self.job, github, manifest.purpose).await?;
        self.git().deepen()?;
        let head = self.discovery.head;
        let baseline =
            Baseline::at_last_apply(&self.commits(), &history, &trust, head, &manifest.platform)?;
        Ok(Recorded {
            killed: killed(unfinished, &history),
            history,
            baseline,
        })
    }

    /// The commits whose pull requests may have shown this run's plans, newest first.
    fn merges(&self, recorded: &Recorded) -> Result<Vec<CommitId>, Error> {
        let mut longest = self.job.run.commit.to_string();
        for start in recorded.merged_since(&self.job.trigger) {
            let range = start.map_or("HEAD".into(), |start| format!("{start}..HEAD"));
            let found =
                self.git()
                    .run(&["rev-list", "--first-parent", MAX_MERGES, &range, "--"])?;
            longest = std::cmp::max_by_key(longest, found, String::len);
        }
        Ok(longest.lines().map(CommitId::new).collect())
    }
}
