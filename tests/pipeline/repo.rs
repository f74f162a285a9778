//! A consumer on the local GitHub, and the events that start its runs.

use std::cell::Cell;
use std::ops::Deref;

use serde_json::{Value, json};
use yiac_test::{Sandbox, Service};

use crate::run::Run;

pub struct Repo {
    pub sandbox: Sandbox,
    pub github: Service,
    last_run: Cell<u64>,
}

impl Deref for Repo {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Repo {
    /// With local state, and no stack yet.
    pub fn new() -> Self {
        Self::of(Sandbox::local())
    }

    /// Pushes all but the sandbox's stacks to `main`, and protects the GitHub environments as the manual says.
    pub fn of(mut sandbox: Sandbox) -> Self {
        let github = Service::github();
        let protect =
            |name| json!({ "name": name, "reviewers": ["reviewer"], "branches": ["main"] });
        github.seed(json!({ "environments": (["lab-dev", "lab-live", "aws-dev"].map(protect)) }));
        // It forwards nothing.
        sandbox.set("HTTP_PROXY", &github.url);
        sandbox.set("HTTPS_PROXY", &github.url);
        sandbox.git("init --quiet --bare ../remote.git");
        sandbox.git("init --quiet");
        sandbox.git("remote add origin ../remote.git");
        sandbox.git("add --all -- . :!environments");
        sandbox.git("commit --quiet --message start");
        sandbox.git("push --quiet origin main");
        Self {
            sandbox,
            github,
            last_run: Cell::new(0),
        }
    }

    /// Makes `lab/ID` a stack with one resource, which is named after the stack and holds `value`.
    pub fn holds(&self, id: &str, value: &str) -> &Self {
        let name = id.rsplit('/').next().unwrap();
        self.stack(
            &format!("lab/{id}"),
            &format!("resource.terraform_data:\n  {name}: {{input: {value}}}\n"),
        );
        self
    }

    /// Makes `lab/ID` a stack whose one resource holds what its sibling's does.
    pub fn reads(&self, id: &str, sibling: &str) -> &Self {
        self.holds(
            id,
            &format!("!ref {sibling}:resource.terraform_data.{sibling}.output"),
        )
    }

    pub fn remove(&self, path: &str) -> &Self {
        std::fs::remove_dir_all(self.root.join("environments").join(path)).unwrap();
        self
    }

    /// What the resources in the state of `lab/ID` hold.
    pub fn applied(&self, id: &str) -> String {
        let text =
            std::fs::read_to_string(self.beside(&format!("state/lab/lab/{id}/terraform.tfstate")));
        let state: Value = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
        let resources = state["resources"].as_array().into_iter().flatten();
        let values =
            resources.filter_map(|it| it["instances"][0]["attributes"]["input"]["value"].as_str());
        values.collect::<Vec<_>>().join(" ")
    }

    pub fn event(
        &self,
        event: &'static str,
        reference: &str,
        sha: &str,
        mut payload: Value,
    ) -> Run<'_> {
        payload["repository"] = json!({ "full_name": "acme/infra", "default_branch": "main" });
        self.last_run.set(self.last_run.get() + 1);
        Run::new(self, self.last_run.get(), event, reference, sha, payload)
    }

    /// Commits the working tree, and makes it `main`.
    pub fn push(&self) -> Run<'_> {
        self.commit();
        self.publish()
    }

    /// Makes the commit that is checked out `main`, in one push.
    pub fn publish(&self) -> Run<'_> {
        let (before, after) = (
            self.git("-C ../remote.git rev-parse main"),
            self.git("rev-parse HEAD"),
        );
        self.git("push --quiet --force origin HEAD:main");
        self.github
            .seed(json!({ "pushes": [{ "before": before, "after": after }] }));
        self.event(
            "push",
            "refs/heads/main",
            &after,
            json!({ "ref": "refs/heads/main", "before": before }),
        )
    }

    /// Commits the working tree to the pull request's branch, which stays checked out.
    pub fn pull(&self, number: u64) -> Run<'_> {
        self.git(&format!("checkout --quiet -B change-{number}"));
        let head = self.commit();
        let tree = self.git("merge-tree --write-tree main HEAD");
        let sha = self.git(&format!("commit-tree {tree} -p main -p HEAD -m trial"));
        let reference = format!("refs/pull/{number}/merge");
        self.git(&format!(
            "push --quiet --force origin HEAD {sha}:{reference}"
        ));
        let branch = format!("change-{number}");
        self.github
            .seed(json!({ "pulls": [{ "number": number, "head_sha": head, "head_ref": branch }] }));
        let head = json!({ "sha": head, "ref": branch, "repo": { "full_name": "acme/infra" } });
        let pull = json!({ "number": number, "head": head, "base": { "ref": "main" } });
        self.event(
            "pull_request",
            &reference,
            &sha,
            json!({ "pull_request": pull }),
        )
    }

    /// Squashes the pull request.
    pub fn merge(&self, number: u64) -> Run<'_> {
        self.git("checkout --quiet main");
        self.git(&format!("merge --quiet --squash change-{number}"));
        self.git("commit --quiet --message merge");
        self.merged(number)
    }

    /// Puts each commit of the pull request on `main`, which must not have moved.
    pub fn rebase(&self, number: u64) -> Run<'_> {
        self.git("checkout --quiet main");
        self.git(&format!("merge --quiet --ff-only change-{number}"));
        self.merged(number)
    }

    fn merged(&self, number: u64) -> Run<'_> {
        let run = self.publish();
        self.github
            .seed(json!({ "pulls": [{ "number": number, "merge_commit_sha": run.sha }] }));
        run
    }

    /// A manual run of the branch that is checked out.
    pub fn manual(&self, mode: &str, select: &str) -> Run<'_> {
        let (reference, sha) = (self.git("symbolic-ref HEAD"), self.git("rev-parse HEAD"));
        let mut run = self.event(
            "workflow_dispatch",
            &reference,
            &sha,
            json!({ "ref": reference }),
        );
        run.set("YIAC_MODE", mode).set("YIAC_SELECT", select);
        run
    }

    /// The body of the one comment that a bot wrote on a pull request.
    #[track_caller]
    pub fn comment(&self, number: u64) -> String {
        let mut comments = self.github.all("comments");
        comments
            .retain(|it| it["issue"] == number && it["user"].as_str().unwrap().ends_with("[bot]"));
        assert_eq!(comments.len(), 1, "{comments:#?}");
        comments[0]["body"].as_str().unwrap().to_owned()
    }

    /// Stores a record as any workflow of any branch can, and gives its deployment's ID.
    pub fn forge(&self, payload: Value) -> u64 {
        let record = json!({ "task": "yiac", "environment": "yiac-records", "sha": "0".repeat(40), "payload": payload });
        self.github.seed(json!({ "deployments": [record] }));
        self.github.all("deployments").last().unwrap()["id"]
            .as_u64()
            .unwrap()
    }

    /// Lets every artifact so far expire.
    pub fn expire(&self) {
        let expired =
            |it: &Value| json!({ "run_id": it["run_id"], "name": it["name"], "expired": true });
        self.github.seed(json!({ "artifacts": self.github.all("artifacts").iter().map(expired).collect::<Value>() }));
    }

    pub fn fault(&self, fault: Value) {
        self.github.seed(json!({ "faults": [fault] }));
    }
}

impl Drop for Repo {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.github.all("violations"), [] as [Value; 0]);
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
