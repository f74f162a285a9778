//! The action alone: a comment, a summary, annotations and outputs for any plan JSON.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yiac_error::Error;
use yiac_github::{Client, PLAN_TOPIC, Posted, actions};
use yiac_host::Host;
use yiac_plan::{Report, Safe};
use yiac_types::StackId;

use crate::context::Job;

/// The inputs of `action.yml`.
pub struct CheckInputs {
    pub plan: PathBuf,
    pub stack: Option<String>,
    pub policy_dirs: Vec<PathBuf>,
    /// What the report calls the plan.
    pub name: String,
    topic: String,
    comments: bool,
}

impl CheckInputs {
    pub fn read(host: &Host, cwd: &Path) -> Result<Self, Error> {
        let input = |name: &str| {
            host.var(&format!("YIAC_CHECK_{name}"))
                .map(str::trim)
                .filter(|it| !it.is_empty())
        };
        let plan = input("PLAN").ok_or_else(|| {
            Error::usage(
                "The action has neither `plan` nor `args`.",
                "Set `plan` to the path of a plan's JSON.",
            )
        })?;
        let comments = input("COMMENT").unwrap_or("true");
        let comments = yiac_config::boolean(comments).ok_or_else(|| {
            Error::usage(
                format!("`comment` cannot be `{comments}`"),
                "Write `true` or `false`.",
            )
        })?;
        // These folders differ from runner to runner.
        let tops = ["GITHUB_WORKSPACE", "RUNNER_TEMP"]
            .map(|name| Path::new(host.var(name)?).canonicalize().ok());
        let whole = cwd.join(plan).canonicalize().unwrap_or(cwd.join(plan));
        let path = tops
            .iter()
            .flatten()
            .find_map(|top| whole.strip_prefix(top).ok())
            .unwrap_or(plan.as_ref());
        let path = path.display().to_string();
        let matrix: Value =
            serde_json::from_str(input("MATRIX").unwrap_or_default()).unwrap_or_default();
        let (name, identity) = match input("NAME") {
            Some(name) => (name.to_owned(), json!(name)),
            None => {
                let values = matrix
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter_map(|(_, value)| value.as_str());
                let words: Vec<_> = [input("STACK").unwrap_or(&path)]
                    .into_iter()
                    .chain(values)
                    .collect();
                let job = ["GITHUB_WORKFLOW", "GITHUB_JOB"].map(|name| host.var(name));
                (words.join(", "), json!([job, matrix, path, input("STACK")]))
            }
        };
        let dirs = input("POLICY")
            .unwrap_or_default()
            .lines()
            .map(str::trim)
            .filter(|dir| !dir.is_empty());
        Ok(Self {
            plan: plan.into(),
            stack: input("STACK").map(str::to_owned),
            policy_dirs: dirs.map(PathBuf::from).collect(),
            name: Safe::from_input(name).to_string(),
            topic: format!(
                "{PLAN_TOPIC}{:.16}",
                hex::encode(Sha256::digest(identity.to_string()))
            ),
            comments,
        })
    }
}

/// A check that could not be made is published too, so that no older plan stands in for it.
pub async fn publish_check(
    job: &Job<'_>,
    inputs: &CheckInputs,
    checked: &Result<Report, Error>,
) -> Result<(), Error> {
    let mut report = checked.clone().unwrap_or_else(|error| {
        let stack = yiac_plan::StackReport {
            errors: error.problems(),
            ..Default::default()
        };
        Report {
            stacks: vec![stack],
            ..Report::default()
        }
    });
    let stack = &mut report.stacks[0];
    stack.id = StackId::new(&inputs.name);
    if matches!(checked, Err(Error::Blocked(_))) {
        stack.status = yiac_plan::Status::Blocked;
    }
    job.output("status", stack.status.word().into())?;
    job.output("digest", stack.digest.as_deref().unwrap_or_default().into())?;
    job.output("counts", json!(stack.counts))?;
    job.output(
        "destroys",
        stack
            .changes
            .iter()
            .filter(|change| change.destroys())
            .count()
            .into(),
    )?;
    (report.run, report.topic) = (Some(job.run.clone()), inputs.topic.clone());
    for (output, ending, content) in [
        ("report", "json", json!(report)),
        ("sarif", "sarif", yiac_plan::sarif(&report)),
    ] {
        // Two steps of a job may give one name to different plans.
        let file = format!(
            "report-{:.16}.{ending}",
            hex::encode(Sha256::digest(content.to_string()))
        );
        job.write(&file, &content)?;
        job.output(output, job.out_dir()?.join(file).to_string_lossy().into())?;
    }
    actions::annotate(&report);
    job.summarise(&report)?;
    match job.trigger.pull_to_comment_on().filter(|_| inputs.comments) {
        Some(pull) => comment(job, pull, &report).await,
        None => Ok(()),
    }
}

async fn comment(job: &Job<'_>, pull: u64, report: &Report) -> Result<(), Error> {
    let host = job.host;
    let help = "Give the job `pull-requests: write`, or set `comment: false`.";
    let token = host.required("YIAC_CHECK_TOKEN")?;
    let github = Client::new(
        host.required("GITHUB_API_URL")?,
        host.required("GITHUB_REPOSITORY")?,
        token.into(),
    )?;
    match super::comment::post(job, &github, &github, pull, report).await {
        Ok(Posted::Taken) => Err(Error::usage(
            format!(
                "Another plan of this run has the comment for `{}`.",
                report.stacks[0].id
            ),
            "Give each plan its own `name`.",
        )),
        Ok(_) => Ok(()),
        Err(error) if matches!(error.status(), Some(403 | 404)) => Err(Error::failed(error, help)),
        Err(error) => Err(error.into()),
    }
}
