//! One workflow run without act: each job gets the checkout, artifacts and permissions that the workflow gives it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use yiac_test::{Outcome, RULED_PLATFORM, binary, files, project};

use crate::repo::Repo;

pub struct Run<'a> {
    repo: &'a Repo,
    pub id: u64,
    pub attempt: u64,
    pub event: &'static str,
    reference: String,
    pub sha: String,
    pub payload: Value,
    /// Whether `discover` gets one commit, where the workflow gives it all history.
    pub is_shallow: bool,
    /// The workflow's `working-directory`.
    pub folder: &'static str,
    env: BTreeMap<String, String>,
    /// The latest value of each job output. The `plans` of a review or apply job are here as `replans`.
    pub outputs: Value,
    /// The latest job summary.
    pub summary: String,
    /// What every job printed, and its summary.
    pub log: String,
    /// Whether any job has failed, which makes GitHub show the whole run as failed.
    has_red_job: bool,
}

/// A job's `permissions`, from the shipped workflows.
fn permissions(job: &str) -> BTreeMap<String, String> {
    let read = |name| fs::read_to_string(project().join(".github/workflows").join(name)).unwrap();
    let text = ["plan.yml", "wave.yml", "pipeline.yml", "drift.yml"]
        .map(read)
        .concat();
    let job = if job == "record" { "report" } else { job };
    let lines = text
        .split_once(&format!("\n  {job}:\n"))
        .unwrap()
        .1
        .split_once("permissions:\n")
        .unwrap()
        .1
        .lines();
    let granted = lines.map_while(|line| line.strip_prefix("      ")?.split_once(": "));
    granted
        .map(|(scope, level)| (scope.into(), level.into()))
        .collect()
}

impl<'a> Run<'a> {
    pub fn new(
        repo: &'a Repo,
        id: u64,
        event: &'static str,
        reference: &str,
        sha: &str,
        payload: Value,
    ) -> Self {
        let (reference, sha) = (reference.into(), sha.into());
        let (env, outputs, summary, log) = Default::default();
        Self {
            repo,
            id,
            attempt: 1,
            event,
            reference,
            sha,
            payload,
            is_shallow: false,
            folder: "",
            env,
            outputs,
            summary,
            log,
            has_red_job: false,
        }
    }

    /// Sets a variable for the jobs that follow.
    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.env.insert(name.into(), value.into());
        self
    }

    pub fn artifact(&self, path: &str) -> PathBuf {
        self.repo
            .beside("artifacts")
            .join(self.id.to_string())
            .join(path)
    }

    /// Tells GitHub how far the run has come.
    pub fn is(&mut self, status: &str) -> &mut Self {
        let pull = &self.payload["pull_request"]["head"];
        let head = pull["sha"].as_str().unwrap_or(&self.sha);
        let branch = pull["ref"]
            .as_str()
            .unwrap_or(self.reference.trim_start_matches("refs/heads/"));
        let (workflow, file) = if self.event == "schedule" {
            (2, "drift.yml")
        } else {
            (1, "pipeline.yml")
        };
        let run = json!({
            "id": self.id, "run_attempt": self.attempt, "event": self.event, "status": status, "conclusion": null,
            "head_sha": head, "head_branch": branch, "workflow_id": workflow,
            "referenced_workflows": [{ "path": format!("acme/y-iac/.github/workflows/{file}@v0.1.0") }],
        });
        self.repo.github.seed(json!({ "runs": [run] }));
        self
    }

    fn check_out(&self, dir: &Path, has_history: bool) {
        let git = |args: &str| {
            self.repo.git(&format!(
                "-C ../job/{} {args}",
                dir.file_name().unwrap().display()
            ))
        };
        git("init --quiet");
        git("remote add origin ../../remote.git");
        let extent = if has_history {
            "+refs/heads/*:refs/remotes/origin/*"
        } else {
            "--depth=1"
        };
        git(&format!("fetch --quiet origin {} {extent}", self.sha));
        git(&format!("checkout --quiet {}", self.sha));
    }

    /// Runs a step on a fresh runner, and keeps what it leaves as the artifact `yiac-NAME`.
    #[expect(clippy::print_stdout, reason = "a failing test shows every job's log")]
    fn job(&mut self, step: &str, name: &str, entry: &Value) -> Outcome {
        let (repo, temp) = (self.repo, self.repo.beside("job"));
        let (work, inbox) = (temp.join("work"), temp.join("yiac/in"));
        let _ = fs::remove_dir_all(&temp);
        [&work, &inbox, &self.artifact("")]
            .iter()
            .for_each(|dir| fs::create_dir_all(dir).unwrap());
        let mut cwd = work.clone();
        if matches!(step, "discover" | "plan" | "apply") {
            self.check_out(&work, step == "discover" && !self.is_shallow);
            cwd.push(self.folder);
        }
        for file in files(&self.artifact("")) {
            fs::copy(&file, inbox.join(file.file_name().unwrap())).unwrap();
        }
        fs::write(temp.join("event.json"), self.payload.to_string()).unwrap();

        let (url, token) = (&repo.github.url, format!("ghs_job_{step}"));
        let claims = json!({ "event_name": self.event, "ref": self.reference });
        repo.github.seed(json!({ "tokens": [{ "token": token, "permissions": permissions(step), "claims": claims }] }));
        let environment = entry["environment"].as_str().unwrap_or_default();
        let mut command = repo.command(binary());
        if repo.beside(RULED_PLATFORM).exists() {
            command.arg("--platform").arg(repo.beside(RULED_PLATFORM));
        }
        for (name, file) in [
            ("EVENT_PATH", "event.json"),
            ("OUTPUT", "outputs"),
            ("STEP_SUMMARY", "summary"),
        ] {
            command.env(format!("GITHUB_{name}"), temp.join(file));
        }
        command
            .args(["--verbose", "ci", step])
            .current_dir(&cwd)
            .env("RUNNER_TEMP", &temp)
            .envs([
                ("GITHUB_ACTIONS", "true"),
                ("GITHUB_API_URL", url),
                ("GITHUB_SERVER_URL", url),
                ("GITHUB_REPOSITORY", "acme/infra"),
                ("GITHUB_EVENT_NAME", self.event),
                ("GITHUB_REF", &self.reference),
                ("GITHUB_SHA", &self.sha),
                ("GITHUB_RUN_ID", &self.id.to_string()),
                ("GITHUB_RUN_ATTEMPT", &self.attempt.to_string()),
                (
                    "ACTIONS_ID_TOKEN_REQUEST_URL",
                    &format!("{url}/_oidc?environment={environment}"),
                ),
                ("ACTIONS_ID_TOKEN_REQUEST_TOKEN", &token),
                ("YIAC_GITHUB_TOKEN", &token),
                ("YIAC_FOLDER", self.folder),
                (
                    "YIAC_MANIFEST",
                    self.outputs["manifest"].as_str().unwrap_or_default(),
                ),
                ("YIAC_JOB", &entry.to_string()),
            ]);
        let outcome = Outcome::of(command.envs(&self.env));
        repo.assert_tidy();

        let read = |name| fs::read_to_string(temp.join(name)).unwrap_or_default();
        for (name, value) in read("outputs")
            .lines()
            .filter_map(|line| line.split_once('='))
        {
            let name = match (step, name) {
                ("review" | "apply", "plans") => "replans",
                _ => name,
            };
            self.outputs[name] = serde_json::from_str(value).unwrap_or(value.into());
        }
        self.summary = read("summary");
        self.log += &format!("{outcome}{}", self.summary);
        self.has_red_job |= outcome.code != 0;
        println!("=== run {}, {step} {entry}: {outcome}", self.id);
        // Unlike a real run, a test may repeat a job within one attempt, so each proof gets a name of its own.
        for kind in ["proof", "evidence"] {
            let name = format!("{kind}-{}-{}", self.prefix(), self.log.len());
            self.upload(&temp.join("yiac").join(kind), &name);
        }
        self.upload(&temp.join("yiac/out"), &format!("{}-{name}", self.prefix()));
        outcome
    }

    fn prefix(&self) -> &str {
        self.outputs["artifacts"].as_str().unwrap_or("yiac")
    }

    fn upload(&self, folder: &Path, name: &str) {
        if !files(folder).is_empty() {
            let _ = fs::remove_dir_all(self.artifact(name));
            fs::rename(folder, self.artifact(name)).unwrap();
            let stored = json!({ "run_id": self.id, "name": name, "folder": self.artifact(name) });
            self.repo.github.seed(json!({ "artifacts": [stored] }));
        }
    }

    /// "Re-run all jobs", for which GitHub drops the artifacts of the earlier attempts.
    pub fn rerun(&mut self) -> &mut Self {
        let own = self
            .repo
            .github
            .all("artifacts")
            .into_iter()
            .filter(|it| it["run_id"] == self.id);
        let removed: Value = own
            .map(|it| json!({ "run_id": self.id, "name": it["name"], "remove": true }))
            .collect();
        self.repo.github.seed(json!({ "artifacts": removed }));
        fs::remove_dir_all(self.artifact("")).unwrap();
        self.attempt += 1;
        self.has_red_job = false;
        self
    }

    fn matrix(&mut self, step: &str, entries: Value) -> &mut Self {
        for entry in entries.as_array().unwrap() {
            self.job(
                step,
                &format!("{step}-{}", entry["key"].as_str().unwrap()),
                entry,
            );
        }
        self
    }

    #[track_caller]
    pub fn is_green(&mut self) -> &mut Self {
        assert!(!self.has_red_job, "a job failed");
        self
    }

    pub fn discover(&mut self) -> Outcome {
        self.is("in_progress")
            .job("discover", "manifest", &Value::Null)
    }

    /// Rounds count from 1.
    pub fn plan(&mut self, round: usize) -> &mut Self {
        let output = if round == 1 { "plans" } else { "replans" };
        self.matrix("plan", self.outputs[output].clone())
    }

    pub fn review(&mut self, round: usize) -> &mut Self {
        (self.outputs["jobs"], self.outputs["replans"]) = (json!([]), json!([]));
        self.set("YIAC_ROUND", &round.to_string()).job(
            "review",
            &format!("ticket-{round}"),
            &Value::Null,
        );
        self
    }

    /// Runs until the first round's apply jobs wait for their reviewers.
    pub fn until_approval(mut self) -> Self {
        self.discover().exits(0);
        self.plan(1).review(1);
        assert_ne!(
            self.outputs["jobs"],
            json!([]),
            "nothing waits for approval"
        );
        self
    }

    pub fn approve(&mut self) -> &mut Self {
        for job in self.outputs["jobs"].as_array().unwrap() {
            self.repo.github.seed(
                json!({ "approvals": [{ "run_id": self.id, "environment": job["environment"] }] }),
            );
        }
        self
    }

    pub fn apply(&mut self) -> &mut Self {
        self.matrix("apply", self.outputs["jobs"].clone())
    }

    /// Runs every job but the last, with a reviewer who approves whatever is asked.
    pub fn play(&mut self) -> &mut Self {
        self.discover();
        if self.outputs["plans"] == json!([]) {
            return self;
        }
        self.plan(1);
        if self.outputs["apply"] == true {
            self.play_from(1);
        }
        self
    }

    /// Runs the rounds that are left, starting with the review of this one.
    pub fn play_from(&mut self, first: usize) -> &mut Self {
        for round in first.. {
            if self.review(round).approve().apply().outputs["replans"] == json!([]) {
                break;
            }
            self.plan(round + 1);
        }
        self
    }

    /// The key of each job of a kind that has left a result, such as `1-1`, which starts with its round.
    pub fn jobs(&self, kind: &str) -> Vec<String> {
        let start = format!("{}-{kind}-", self.prefix());
        let names = fs::read_dir(self.artifact("")).unwrap();
        let names = names.map(|it| it.unwrap().file_name().into_string().unwrap());
        let mut keys: Vec<_> = names
            .filter_map(|it| Some(it.strip_prefix(&start)?.to_owned()))
            .collect();
        keys.sort();
        keys
    }

    /// Runs the last job, and checks its exit code and each stack's status, written as `dev/a applied, dev/b waiting`.
    #[track_caller]
    pub fn ends(&mut self, code: i32, statuses: &str) -> Outcome {
        let last = if self.outputs["apply"] == true {
            "record"
        } else {
            "report"
        };
        let name = if last == "report" && self.attempt > 1 {
            format!("report-{}", self.attempt)
        } else {
            "report".into()
        };
        let outcome = self.job(
            if self.event == "schedule" {
                "notify"
            } else {
                last
            },
            &name,
            &Value::Null,
        );
        let conclusion = if code == 0 { "success" } else { "failure" };
        self.is("completed")
            .repo
            .github
            .seed(json!({ "runs": [{ "id": self.id, "conclusion": conclusion }] }));
        let report = self
            .repo
            .read(self.artifact(&format!("{}-{name}/report.json", self.prefix())));
        let report: Value = serde_json::from_str(&report).unwrap();
        let status =
            |stack: &Value| format!("{} {}", stack["id"], stack["status"]).replace("\"lab/", "");
        let found: Vec<_> = report["stacks"]
            .as_array()
            .unwrap()
            .iter()
            .map(status)
            .collect();
        assert_eq!(found.join(", ").replace('"', ""), statuses);
        outcome.exits(code)
    }
}
