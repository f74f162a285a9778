//! Tries on GitHub itself what the pipeline assumes of it. This runs in the last job of the Self-test workflow.

use serde::Serialize;
use serde_json::Value;
use yiac_error::Error;
use yiac_github::Client;
use yiac_host::Host;
use yiac_plan::{Safe, plural};
use yiac_setup::binding::Binding;

const ENVIRONMENT: &str = "yiac-self-test";
/// The workflow that the caller names, and the one that it calls in turn.
const OUTER_WORKFLOW: &str = "self-test.yml";
const INNER_WORKFLOW: &str = "self-test-round.yml";
/// What the manual says to store as `SELF_TEST_SECRET`, in each place.
const REPOSITORY_SECRET: &str = "repository-value";
const ENVIRONMENT_SECRET: &str = "environment-value";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Held,
    Broken,
    NotChecked,
}

#[derive(Serialize)]
pub struct Assumption {
    pub name: &'static str,
    pub statement: &'static str,
    pub answer: Answer,
    pub seen: Safe,
}

/// An answer with what was seen, or why the assumption could not be checked.
type Observed = Result<(Answer, String), String>;

fn judge(has_held: bool, seen: String) -> Observed {
    Ok((
        if has_held {
            Answer::Held
        } else {
            Answer::Broken
        },
        seen,
    ))
}

/// A refusal shows that the token may not read something, while an outage shows nothing.
fn unanswered(error: yiac_github::Error) -> Observed {
    if matches!(error.status(), Some(403 | 404)) {
        judge(false, error.to_string())
    } else {
        Err(error.to_string())
    }
}

struct Job<'a> {
    host: &'a Host,
    github: Client,
    run: u64,
    /// The platform's repository and ref, as the calling workflow states them.
    platform: &'a str,
    reference: &'a str,
    /// The branch that the run was started on, and its commit.
    branch: &'a str,
    commit: &'a str,
    /// The claims of the job's OIDC token, or why there is none.
    claims: Result<Value, String>,
}

pub async fn self_test(host: &Host) -> Result<Vec<Assumption>, Error> {
    let required = |name: &str| {
        let help =
            "`yiac self-test` runs in the Self-test workflow; see the platform's docs/releases.md.";
        host.var(name)
            .ok_or_else(|| Error::usage(format!("{name} is not set"), help))
    };
    let job = Job {
        host,
        platform: required("YIAC_SELF_TEST_PLATFORM")?,
        reference: required("YIAC_SELF_TEST_REF")?,
        branch: required("GITHUB_REF_NAME")?,
        commit: required("GITHUB_SHA")?,
        run: required("GITHUB_RUN_ID")?
            .parse()
            .map_err(|_| Error::usage("GITHUB_RUN_ID is not a number", ""))?,
        github: Client::new(
            host.github_api(),
            required("GITHUB_REPOSITORY")?,
            required("YIAC_GITHUB_TOKEN")?.into(),
        )?,
        claims: match host.issuer() {
            Some(issuer) => issuer.claims().await.map_err(|error| error.to_string()),
            None => {
                Err("the job has no OIDC token; give it write permission for `id-token`".into())
            }
        },
    };
    let observed = [
        (
            "second approval",
            "One person's second approval of an environment adds an entry",
            job.approvals().await,
        ),
        (
            "environment secret",
            "An environment's secret replaces a passed one through two calls",
            job.secret(),
        ),
        (
            "own commit",
            "`job.workflow_repository` and `job.workflow_sha` name the platform's commit",
            job.own_commit(),
        ),
        (
            "workflow claim",
            "An inner workflow's `job_workflow_ref` names the ref that was called",
            job.workflow_claim(),
        ),
        (
            "subject",
            "A job's OIDC subject is one that the starters trust",
            job.subject(),
        ),
        (
            "environment rules",
            "A job's token can read an environment's reviewers",
            job.rules().await,
        ),
        (
            "branch history",
            "A job's token can list a branch's pushes, newest first",
            job.pushes().await,
        ),
        (
            "branch rules",
            "A job's token can see that a ruleset requires a review",
            job.ruleset().await,
        ),
        (
            "called workflows",
            "A run lists the platform's workflow by the ref that was called",
            job.called().await,
        ),
    ];
    let assumption = |(name, statement, observed): (_, _, Observed)| {
        let (answer, seen) = observed.unwrap_or_else(|why| (Answer::NotChecked, why));
        Assumption {
            name,
            statement,
            answer,
            seen: Safe::from_input(seen),
        }
    };
    Ok(observed.map(assumption).into())
}

impl Job<'_> {
    fn claim(&self, name: &str) -> Result<&str, String> {
        Ok(self.claims.as_ref()?[name].as_str().unwrap_or("nothing"))
    }

    /// Two jobs have waited in the environment, one after the other, so a person has approved twice.
    async fn approvals(&self) -> Observed {
        if self
            .host
            .var("GITHUB_RUN_ATTEMPT")
            .is_some_and(|attempt| attempt != "1")
        {
            return Err("a re-run keeps the earlier attempts' approvals; start a new run".into());
        }
        let approvers = self
            .github
            .approvers(self.run, ENVIRONMENT)
            .await
            .map_err(|error| error.to_string())?;
        match &approvers[..] {
            [] => Err(format!(
                "nobody approved; give `{ENVIRONMENT}` a required reviewer, and do not bypass it"
            )),
            [first, rest @ ..] if rest.iter().any(|other| other != first) => {
                Err("different people approved; one person must approve both rounds".into())
            }
            [first, ..] => judge(
                approvers.len() == 2,
                format!("{} by {first}", plural(approvers.len(), "approval")),
            ),
        }
    }

    fn secret(&self) -> Observed {
        match self.host.var("YIAC_SELF_TEST_SECRET") {
            Some(ENVIRONMENT_SECRET) => judge(true, "the environment's secret".into()),
            Some(REPOSITORY_SECRET) => judge(
                false,
                "the repository's secret; check that the environment has its own".into(),
            ),
            Some(_) => {
                Err("SELF_TEST_SECRET has neither of the values that the manual gives".into())
            }
            None => Err(
                "SELF_TEST_SECRET arrived empty; if both places have it, the assumption is wrong"
                    .into(),
            ),
        }
    }

    fn own_commit(&self) -> Observed {
        let [repository, commit] = ["YIAC_WORKFLOW_REPOSITORY", "YIAC_WORKFLOW_SHA"]
            .map(|name| self.host.var(name).unwrap_or("nothing"));
        let signed = self.claim("job_workflow_sha")?;
        let has_held = repository.eq_ignore_ascii_case(self.platform) && commit == signed;
        judge(
            has_held,
            format!("{repository} at {commit}, and the token says {signed}"),
        )
    }

    fn workflow_claim(&self) -> Observed {
        let claim = self.claim("job_workflow_ref")?;
        judge(
            claim == Binding::new(self.platform, self.reference).claim(INNER_WORKFLOW),
            claim.to_owned(),
        )
    }

    fn subject(&self) -> Observed {
        let (owner, name) = self
            .claim("repository")?
            .split_once('/')
            .unwrap_or_default();
        let (owner_id, id) = (
            self.claim("repository_owner_id")?,
            self.claim("repository_id")?,
        );
        let forms = [
            format!("{owner}/{name}"),
            format!("{owner}@{owner_id}/{name}@{id}"),
        ];
        let subject = self.claim("sub")?;
        judge(
            forms
                .iter()
                .any(|form| subject == format!("repo:{form}:environment:{ENVIRONMENT}")),
            subject.to_owned(),
        )
    }

    async fn rules(&self) -> Observed {
        match self.github.protection(ENVIRONMENT).await {
            Ok(Some(found)) if found.reviewers == 0 => Err(format!(
                "`{ENVIRONMENT}` shows no required reviewer; add one"
            )),
            Ok(Some(found)) => judge(true, plural(found.reviewers, "reviewer")),
            Ok(None) => judge(
                false,
                "GitHub hides the environment that this job runs in".into(),
            ),
            Err(error) => unanswered(error),
        }
    }

    async fn pushes(&self) -> Observed {
        match self.github.pushes(self.branch, None).await {
            Ok((pushes, _)) => {
                let newest = pushes.first().map_or("nothing", |push| &push.after);
                judge(
                    newest == self.commit,
                    format!(
                        "the newest push led to {newest}, and this run is of {}",
                        self.commit
                    ),
                )
            }
            Err(error) => unanswered(error),
        }
    }

    async fn ruleset(&self) -> Observed {
        match self.github.requires_review(self.branch).await {
            Ok(true) => judge(true, format!("`{}` requires one", self.branch)),
            Ok(false) => Err(format!("`{}` shows no such ruleset; add one", self.branch)),
            Err(error) => unanswered(error),
        }
    }

    async fn called(&self) -> Observed {
        let newest = self
            .github
            .runs_since(jiff::Timestamp::now())
            .await
            .map_err(|error| error.to_string())?;
        let own = newest
            .iter()
            .find(|run| run.id == self.run)
            .ok_or("this run is not among the newest")?;
        let is_listed = own.calls(self.platform, OUTER_WORKFLOW, self.reference);
        judge(
            is_listed,
            format!(
                "{OUTER_WORKFLOW}@{} is {}listed",
                self.reference,
                if is_listed { "" } else { "not " }
            ),
        )
    }
}
