//! The two jobs that turn drift into a pull request. One plans and holds no App's key; the other runs no stack's code.

use std::path::Path;

use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::json;
use yiac_accept::{Files, Outcome};
use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{Phase, Progress, Session, Target};
use yiac_github::{Client, actions, repository_token};
use yiac_pipeline::hash_of;
use yiac_repo::{Consumer, Git};

use crate::context::Job;
use crate::discover::check_folder;

const EDITS: &str = "edits.json";

/// What the first job hands to the second.
#[derive(Serialize, Deserialize)]
struct Proposed {
    files: Files,
    body: String,
}

/// Scans the selected stacks with the plan identity, and leaves the edits for the next job.
pub async fn accept(
    job: &Job<'_>,
    consumer: &Consumer,
    progress: &dyn Progress,
) -> Result<Outcome, Error> {
    let branch = default_branch(job)?;
    check_folder(job, consumer)?;
    let stacks = consumer.select(&job.trigger.selectors, &consumer.root, job.host)?;
    let machine = Machine::measure(stacks.len(), None);
    let session = Session::new(consumer, job.host, progress, Phase::Plan, machine);
    let targets = stacks.iter().map(|&at| Target::new(consumer, at));
    let mut outcome = yiac_accept::accept(&session, targets.collect()).await?;
    let folder = match job.scope.folder() {
        "" => String::new(),
        folder => format!(" Paths start in {}.", yiac_plan::escape::code(folder)),
    };
    let summary = outcome.markdown();
    actions::add_summary(&summary).map_err(|error| Error::failed(error, ""))?;
    if outcome.files.is_empty() {
        return Ok(outcome);
    }
    let proposed = Proposed {
        files: std::mem::take(&mut outcome.files),
        body: format!(
            "{summary}\n[This run]({}) made the edits. Merge them to keep these values. To undo the drift instead, \
             close this and apply {}.{folder}\n",
            job.run.url(),
            yiac_plan::escape::code(branch)
        ),
    };
    job.output("manifest", job.write(EDITS, &proposed)?.into())?;
    job.output("artifacts", job.scope.artifacts().into())?;
    outcome.files = proposed.files;
    Ok(outcome)
}

/// Commits the edits in the checkout at `root`, and opens their pull request as the App. Says what it did.
pub async fn propose(job: &Job<'_>, root: &Path) -> Result<String, Error> {
    let (host, base) = (job.host, default_branch(job)?);
    let is_ours = |bytes: &Vec<u8>| host.var("YIAC_MANIFEST") == Some(hash_of(bytes).as_str());
    let bytes = job.read(EDITS).filter(is_ours).unwrap_or_default();
    let Proposed { files, body } = serde_json::from_slice(&bytes).map_err(|_| {
        let message = "The edits did not arrive as the `accept` job wrote them.";
        Error::failed(message, "Re-run all jobs.")
    })?;
    let (Some(id), Some(key)) = (host.var("YIAC_APP_ID"), host.var("YIAC_APP_PRIVATE_KEY")) else {
        return Err(Error::usage(
            "The pull request must come from a GitHub App, since one from the job's own token starts no pipeline.",
            "Pass `app-id` and IAC_ACCEPT_APP_KEY, and store that secret in the job's GitHub environment.",
        ));
    };
    let (api, repository) = (host.required("GITHUB_API_URL")?, &job.trigger.repository);
    let permissions = json!({ "contents": "write", "pull_requests": "write" });
    let refused = |error| {
        let help =
            "Install the App on this repository, and let it write contents and pull requests.";
        Error::failed(error, help)
    };
    let token = repository_token(api, repository, id, &key.into(), permissions).await;
    let token = token.map_err(refused)?;
    actions::mask(token.expose_secret());
    let host = &host
        .clone()
        .with("YIAC_GITHUB_TOKEN", token.expose_secret());
    let github = Client::new(api, repository, token)?;

    // The same edits get the same branch, and so no second pull request. No branch is ever overwritten.
    let name = hash_of(json!([job.scope.folder(), files]).to_string().as_bytes());
    let (mut branch, mut attempt) = (format!("yiac/accept-drift-{name:.8}"), 1);
    while let Some(earlier) = github.proposal(&branch).await.map_err(refused)? {
        if earlier.state == "open" {
            return announce(format!("{} has these edits already.", earlier.html_url));
        }
        attempt += 1;
        branch = format!("yiac/accept-drift-{name:.8}-{attempt}");
    }
    let (git, title) = (Git { root, host }, "Accept drift");
    if !git.origin_has(&branch)? {
        files.write(root)?;
        git.push_edits(title, &branch)?;
    }
    let pull = github.propose(&branch, base, title, &body).await;
    announce(format!("Opened {}.", pull.map_err(refused)?.html_url))
}

fn announce(sentence: String) -> Result<String, Error> {
    actions::add_summary(&format!("{sentence}\n")).map_err(|error| Error::failed(error, ""))?;
    Ok(sentence)
}

fn default_branch<'j>(job: &'j Job) -> Result<&'j str, Error> {
    let branch = job.trigger.default_branch()?;
    if job.trigger.is_on_default_branch()? {
        return Ok(branch);
    }
    Err(Error::blocked(
        "Drift is accepted only from the default branch.",
        format!("Run the workflow from `{branch}`, by hand or on a schedule."),
    ))
}
