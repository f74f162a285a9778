//! Finds what a change loosens, and asks GitHub whether a waiver approver approved it.

use yiac_error::Error;
use yiac_github::{Client, Event, Pull};
use yiac_pipeline::{ComparedWith, Loosenings, Manifest, WaiverApproval};
use yiac_plan::{Problem, Report};
use yiac_repo::Consumer;
use yiac_types::CommitId;

use crate::context::Job;

struct Inquiry<'a> {
    job: &'a Job<'a>,
    consumer: &'a Consumer,
}

/// For a pull request, puts what it loosens in the manifest. For a run that applies, refuses to go on while an
/// unapproved loosening stands. Such a run stores no record, so each later one finds the same.
pub(super) async fn discover(
    job: &Job<'_>,
    consumer: &Consumer,
    compared: &ComparedWith,
    manifest: &mut Manifest,
) -> Result<(), Error> {
    if consumer.graph.rules().waiver_approvers.is_empty() {
        return Ok(());
    }
    let inquiry = Inquiry { job, consumer };
    match compared {
        ComparedWith::MergeBase { baseline, .. } if job.trigger.event == Event::PullRequest => {
            if let Some(base) = baseline.merge_base() {
                let loosenings = Some(inquiry.since(base)?).filter(|it| !it.is_empty());
                manifest.waiver_approval = loosenings.map(|it| inquiry.approval_of(it));
            }
            Ok(())
        }
        ComparedWith::LastApply { recorded, .. } if manifest.applies() => {
            let github = job.github()?;
            let recorded = recorded.history.last.as_ref().map(|it| &it.commit);
            let start = inquiry.last_checked(&github, recorded).await?;
            inquiry.check_merges(&github, &start).await
        }
        _ => Ok(()),
    }
}

/// Runs in a pull request's last job, so that re-running that job alone finds a later approval.
pub(super) async fn judge_pull(job: &Job<'_>, approval: &WaiverApproval, report: &mut Report) {
    let Some(event) = &job.trigger.payload.pull_request else {
        return;
    };
    let ask = async {
        let github = job.github()?;
        // An approval of a later commit says nothing of the one that this run judged.
        let pull = Pull {
            head: event.head.sha.clone(),
            ..github.pull(event.number).await?
        };
        Ok::<_, Error>((github.standing_approvals(&pull).await?, pull.author))
    };
    match ask.await {
        Ok((approvals, author)) => approval.judge_pull(&author, &approvals, report),
        Err(error) => report.errors.push(Problem::new(
            format!(
                "Cannot confirm that a waiver approver approved this change. {}",
                error.summary()
            ),
            "Use \"Re-run failed jobs\".",
        )),
    }
}

impl Inquiry<'_> {
    /// What the checkout loosens, compared with an earlier commit.
    fn since(&self, commit: &CommitId) -> Result<Loosenings, Error> {
        let all = self.consumer.graph.stacks.iter().map(|stack| &stack.id);
        let base = self.consumer.stacks_at(commit, self.job.host, all)?;
        let loosenings = base.map(|base| yiac_exec::loosenings(&base, self.consumer));
        Ok(loosenings.unwrap_or_default())
    }

    fn approval_of(&self, loosenings: Loosenings) -> WaiverApproval {
        WaiverApproval {
            loosenings,
            approvers: self.consumer.graph.rules().waiver_approvers.clone(),
        }
    }

    /// The newest commit that is known to have passed this check, or to be older than the rule: that of the last
    /// confirmed record, or else of the last merge whose run passed, or else the branch's first.
    async fn last_checked(
        &self,
        github: &Client,
        recorded: Option<&CommitId>,
    ) -> Result<CommitId, Error> {
        let (job, git) = (self.job, self.consumer.git(self.job.host));
        if let Some(recorded) = recorded.filter(|it| git.commit(it).is_some())
            && let Some(shared) = git.merge_base(recorded)?
        {
            return Ok(shared);
        }
        let workflow = job.own_run(github).await?.workflow_id;
        let branch = job.trigger.default_branch()?;
        for run in github.latest_runs(workflow, branch).await? {
            let is_passed_merge = run.event == Event::Push && run.has_passed();
            if is_passed_merge && git.is_ancestor(&run.head_sha, "HEAD")? {
                return Ok(run.head_sha);
            }
        }
        git.run(&[
            "rev-list",
            "--first-parent",
            "--max-parents=0",
            "HEAD",
            "--",
        ])
        .map(CommitId::new)
    }

    /// Goes back from the checkout, and lays each loosening that still stands to the newest commit that brought it.
    async fn check_merges(&self, github: &Client, start: &CommitId) -> Result<(), Error> {
        let (job, git) = (self.job, self.consumer.git(self.job.host));
        let mut untraced = self.since(start)?;
        let mut traced = Loosenings::default();
        let range = format!("{start}..HEAD");
        let lines = git.run(&["rev-list", "--first-parent", "--parents", &range, "--"])?;
        for line in lines.lines() {
            let mut commits = line.split(' ').map(CommitId::new);
            let (Some(commit), Some(parent)) = (commits.next(), commits.next()) else {
                break;
            };
            if untraced.is_empty() {
                break;
            }
            let mut brought = self.since(&parent)?;
            brought.remove(&traced);
            if brought.is_empty() {
                continue;
            }
            let pull = (github.merged_pull(&commit, job.trigger.default_branch()?)).await?;
            let approvals = match &pull {
                Some(pull) => github.standing_approvals(pull).await?,
                None => Vec::new(),
            };
            let approval = self.approval_of(brought);
            approval.check_merged(&commit, pull.map(|it| (it.number, &approvals[..])))?;
            untraced.remove(&approval.loosenings);
            traced.extend(approval.loosenings);
        }
        // A merge whose first parent is not the branch's old tip takes `start` out of the line that was just read.
        if untraced.is_empty() {
            return Ok(());
        }
        self.approval_of(untraced)
            .check_merged(&job.run.commit, None)
    }
}
