//! Asks GitHub what it takes to confirm a record: its run, that run's proofs, and the default branch's pushes.

use std::collections::BTreeSet;

use yiac_error::Error;
use yiac_github::{Client, Cursor};
use yiac_pipeline::{Trust, Witness};
use yiac_types::CommitId;

use crate::context::PROOF;

pub(super) struct Inquiry<'a> {
    pub github: &'a Client,
    pub trust: Trust,
    /// How the names of the artifacts that hold proofs start.
    artifacts: String,
    push_pages_left: usize,
    older_pushes: Option<Cursor>,
}

impl<'a> Inquiry<'a> {
    pub fn new(github: &'a Client, trust: Trust, artifacts: String, push_pages: usize) -> Self {
        Self {
            github,
            trust,
            artifacts,
            push_pages_left: push_pages,
            older_pushes: None,
        }
    }

    pub async fn witness(&self, id: u64) -> Result<Option<Witness>, Error> {
        let run = self.github.run(id).await?;
        let Some(run) = run.filter(|run| self.trust.is_ours(run)) else {
            return Ok(None);
        };
        let (artifacts, mut proofs) = (self.github.artifacts(id).await?, BTreeSet::new());
        let is_proof = |name: &str| name.starts_with(&self.artifacts);
        for artifact in artifacts.iter().filter(|it| is_proof(&it.name)) {
            let bytes = self.github.artifact_file(artifact, PROOF).await?;
            let listed = serde_json::from_slice::<Vec<String>>(&bytes.unwrap_or_default());
            proofs.extend(listed.unwrap_or_default());
        }
        Ok(Some(Witness {
            run,
            proofs,
            has_artifacts: !artifacts.is_empty(),
        }))
    }

    /// Reads back through the default branch's pushes until each of `commits` is among them, or there are no more.
    pub async fn find_tips(
        &mut self,
        commits: impl Iterator<Item = &CommitId>,
    ) -> Result<(), Error> {
        let wanted: BTreeSet<_> = commits
            .filter(|commit| yiac_config::is_commit(commit))
            .collect();
        while self.push_pages_left > 0 && !wanted.iter().all(|it| self.trust.was_tip(it)) {
            let (pushes, older) = self
                .github
                .pushes(&self.trust.default_branch, self.older_pushes.as_ref())
                .await?;
            let tips = pushes.into_iter().flat_map(|it| [it.after, it.before]);
            self.trust.tips.extend(tips);
            self.trust.tips.dedup();
            self.push_pages_left = older.as_ref().map_or(0, |_| self.push_pages_left - 1);
            self.older_pushes = older;
        }
        Ok(())
    }
}
