//! A job's place in its run, and the files that jobs hand to each other.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use yiac_error::Error;
use yiac_github::{Client, WorkflowRun, actions};
use yiac_host::Host;
use yiac_pipeline::{JobResult, Manifest, Mode, SecretTags, Trigger, hash_of, secret_tag};
use yiac_plan::{Report, Run, SUMMARY_LIMIT, markdown};
use yiac_types::CommitId;

use crate::scope::Scope;

pub(super) const MANIFEST: &str = "manifest.json";
pub(super) const REPORT: &str = "report.json";
pub(super) const PROOF: &str = "proof.json";

/// The secrets that a GitHub environment replaces in an apply job: the workflow's name for each, and our variable.
const IDENTITY_SECRETS: [(&str, &str); 2] = [
    ("ARM_CLIENT_SECRET", "YIAC_ARM_CLIENT_SECRET"),
    ("IAC_GITHUB_APP_KEY", "YIAC_GITHUB_APP_KEY"),
];

pub struct Job<'a> {
    pub(super) host: &'a Host,
    pub(super) run: Run,
    pub(super) trigger: Trigger,
    pub(super) scope: Scope,
    exchange: PathBuf,
}

fn read_trigger(host: &Host) -> Result<Trigger, Error> {
    let path = Path::new(host.required("GITHUB_EVENT_PATH")?);
    let read = || Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    let text = |name: &str| host.var(name).unwrap_or_default().to_owned();
    Ok(Trigger {
        event: text("GITHUB_EVENT_NAME").into(),
        payload: read().map_err(|error| Error::file(path, error))?,
        reference: text("GITHUB_REF"),
        repository: host.required("GITHUB_REPOSITORY")?.to_owned(),
        actor: text("GITHUB_ACTOR"),
        mode: match host.var("YIAC_MODE") {
            Some("apply") => Mode::Apply,
            Some("drift") => Mode::Drift,
            _ => Mode::Plan,
        },
        selectors: text("YIAC_SELECT")
            .split_whitespace()
            .map(str::to_owned)
            .collect(),
    })
}

impl<'a> Job<'a> {
    pub fn new(host: &'a Host) -> Result<Self, Error> {
        let number = |name: &str| {
            host.required(name)?
                .parse()
                .map_err(|_| Error::usage(format!("{name} is not a number"), ""))
        };
        let server = host.required("GITHUB_SERVER_URL")?;
        let trigger = read_trigger(host)?;
        let run = Run {
            repository_url: format!("{server}/{}", trigger.repository),
            commit: CommitId::new(host.required("GITHUB_SHA")?),
            id: number("GITHUB_RUN_ID")?,
            attempt: number("GITHUB_RUN_ATTEMPT")?,
            head: trigger
                .payload
                .pull_request
                .as_ref()
                .map(|pull| pull.head.sha.clone()),
        };
        let exchange = PathBuf::from(host.required("RUNNER_TEMP")?).join("yiac");
        Ok(Self {
            host,
            run,
            trigger,
            scope: Scope::read(host)?,
            exchange,
        })
    }

    pub(super) fn github(&self) -> Result<Client, Error> {
        let token = self.host.required("YIAC_GITHUB_TOKEN")?;
        Ok(Client::new(
            self.host.required("GITHUB_API_URL")?,
            &self.trigger.repository,
            token.into(),
        )?)
    }

    /// This run, as GitHub describes it.
    pub(super) async fn own_run(&self, github: &Client) -> Result<WorkflowRun, Error> {
        let help = "Give the job that calls the pipeline `actions: read`.";
        github
            .run(self.run.id)
            .await?
            .ok_or_else(|| Error::failed("GitHub does not know this run.", help))
    }

    /// A field of this job's matrix entry.
    pub(super) fn matrix(&self, field: &str) -> Result<String, Error> {
        let entry: Value =
            serde_json::from_str(self.host.required("YIAC_JOB")?).unwrap_or_default();
        entry[field]
            .as_str()
            .map(str::to_owned)
            .ok_or_else(|| Error::usage(format!("YIAC_JOB has no `{field}`"), ""))
    }

    /// The round of a plan or apply job, which starts its key.
    pub(super) fn round(&self) -> Result<usize, Error> {
        let key = self.matrix("key")?;
        let round = key.split('-').next().and_then(|it| it.parse().ok());
        round.ok_or_else(|| Error::usage(format!("`{key}` is not a job's key"), ""))
    }

    pub(super) fn secret_tags(&self) -> SecretTags {
        let tag = |(name, variable): (&str, &str)| {
            Some((
                name.into(),
                secret_tag(self.run.id, self.host.var(variable)?),
            ))
        };
        IDENTITY_SECRETS.into_iter().filter_map(tag).collect()
    }

    fn dir(&self, name: &str) -> Result<PathBuf, Error> {
        let dir = self.exchange.join(name);
        std::fs::create_dir_all(&dir).map_err(|error| Error::file(&dir, error))?;
        Ok(dir)
    }

    pub(super) fn out_dir(&self) -> Result<PathBuf, Error> {
        self.dir("out")
    }

    /// Leaves a file for later jobs, and gives its hash.
    pub(super) fn write(&self, name: &str, content: &impl Serialize) -> Result<String, Error> {
        write_json(&self.out_dir()?.join(name), content)
    }

    /// Leaves the proofs of this job's records for later runs. They get a small artifact of their own.
    pub(super) fn write_proofs(&self, proofs: &[String]) -> Result<(), Error> {
        write_json(&self.dir("proof")?.join(PROOF), &proofs).map(drop)
    }

    /// The same for its evidence, which only an auditor reads, so that later runs need not download it.
    pub(super) fn write_evidence_proofs(&self, proofs: &[String]) -> Result<(), Error> {
        write_json(&self.dir("evidence")?.join(PROOF), &proofs).map(drop)
    }

    /// A file from an earlier job, if it arrived.
    pub(super) fn read(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.exchange.join("in").join(name)).ok()
    }

    pub(super) fn manifest(&self) -> Result<Manifest, Error> {
        Manifest::open(
            self.read(MANIFEST).as_deref(),
            self.host.var("YIAC_MANIFEST"),
            &self.run,
        )
    }

    /// Every job result that arrived whole.
    pub(super) fn job_results(&self) -> Vec<JobResult> {
        let files = std::fs::read_dir(self.exchange.join("in"))
            .into_iter()
            .flatten()
            .flatten();
        let names = files
            .map(|file| file.file_name().to_string_lossy().into_owned())
            .filter(|name| ![MANIFEST, REPORT].contains(&name.as_str()));
        names
            .filter_map(|name| serde_json::from_slice(&self.read(&name)?).ok())
            .collect()
    }

    pub(super) fn output(&self, name: &str, value: Value) -> Result<(), Error> {
        actions::set_output(name, &value).map_err(|error| Error::failed(error, ""))
    }

    pub(super) fn summarise(&self, report: &Report) -> Result<(), Error> {
        let text = markdown(&self.scope.locate(report), SUMMARY_LIMIT);
        actions::add_summary(&text).map_err(|error| Error::failed(error, ""))
    }
}

fn write_json(path: &Path, content: &impl Serialize) -> Result<String, Error> {
    let bytes = serde_json::to_vec(content).map_err(|error| Error::failed(error, ""))?;
    std::fs::write(path, &bytes).map_err(|error| Error::file(path, error))?;
    Ok(hash_of(&bytes))
}
