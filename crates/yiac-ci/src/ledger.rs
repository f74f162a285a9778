//! Reads a consumer's evidence back, from outside its pipeline.

use jiff::Timestamp;
use yiac_error::Error;
use yiac_github::{Client, Deployment};
use yiac_pipeline::{AuditLine, EVIDENCE_TASK, Trust, audit, runs_of};

use crate::inquiry::Inquiry;
use crate::scope::Scope;

const RUNS_AT_ONCE: usize = 8;
/// An audit looks much further back than a run does.
const MAX_PUSH_PAGES: usize = 500;

/// The evidence records that have been read so far, newest first.
pub struct Ledger<'a> {
    inquiry: Inquiry<'a>,
    task: String,
    deployments: Vec<Deployment>,
    next_page: Option<u32>,
}

impl<'a> Ledger<'a> {
    /// `folder` is the consumer's, in its repository.
    pub fn new(github: &'a Client, default_branch: String, folder: &str) -> Self {
        let scope = Scope::of(folder);
        let trust = Trust {
            own: Default::default(),
            workflow: None,
            default_branch,
            tips: Vec::new(),
            witnesses: [].into(),
        };
        let artifacts = format!("evidence-{}-", scope.artifacts());
        Self {
            inquiry: Inquiry::new(github, trust, artifacts, MAX_PUSH_PAGES),
            task: scope.below(EVIDENCE_TASK),
            deployments: Vec::new(),
            next_page: Some(1),
        }
    }

    /// Reads a page of older records, and says whether there are more.
    pub async fn read_page(&mut self) -> Result<bool, Error> {
        if let Some(page) = self.next_page {
            let (found, has_older) = self.inquiry.github.records(&self.task, page).await?;
            self.deployments.extend(found);
            self.next_page = has_older.then_some(page + 1);
        }
        Ok(self.next_page.is_some())
    }

    pub fn lines(&self) -> Vec<AuditLine> {
        audit(&self.deployments, &self.inquiry.trust)
    }

    /// Asks GitHub about these runs, so that `lines` can confirm their records.
    pub async fn ask(&mut self, runs: impl IntoIterator<Item = u64>) -> Result<(), Error> {
        let inquiry = &self.inquiry;
        let ask = async |run| Ok::<_, Error>((run, inquiry.witness(run).await?));
        let answers = yiac_host::parallel::each(runs, RUNS_AT_ONCE, ask).await;
        let witnesses = answers.into_iter().collect::<Result<Vec<_>, _>>()?;
        let known = witnesses.iter().filter_map(|(_, it)| it.as_ref());
        let commits = known.map(|it| &it.run.head_sha);
        self.inquiry.find_tips(commits).await?;
        self.inquiry.trust.witnesses.extend(witnesses);
        Ok(())
    }

    /// Every apply in the period, with all that can be confirmed.
    pub async fn between(
        mut self,
        period: std::ops::Range<Timestamp>,
    ) -> Result<Vec<AuditLine>, Error> {
        let is_older = |it: &Deployment| it.created_at < period.start;
        while self.read_page().await? && !self.deployments.last().is_some_and(is_older) {}
        let within = |mut lines: Vec<AuditLine>| {
            lines.retain(|it| period.contains(&it.time));
            lines
        };
        self.ask(runs_of(&within(self.lines()))).await?;
        Ok(within(self.lines()))
    }
}
