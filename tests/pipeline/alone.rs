//! The action in someone's own workflow, through its script.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, binary, project};

use crate::repo::{Repo, assert_has};

fn plan(action: &str) -> String {
    let change = json!({ "actions": [action], "before": { "size": 1 }, "after": { "size": 2, "password": "hidden" } });
    let resource = json!({ "address": "t.a", "mode": "managed", "type": "t", "change": change });
    json!({ "format_version": "1.2", "resource_changes": [resource] }).to_string()
}

/// Runs the action's last step in a run of pull request 1, and gives its outputs too.
fn step(repo: &Repo, run: u64, inputs: &[(&str, &str)]) -> (Outcome, BTreeMap<String, String>) {
    let head = json!({ "sha": "abc", "repo": { "full_name": "acme/infra" } });
    let described =
        json!({ "id": run, "event": "pull_request", "head_sha": "abc", "head_branch": "change-1" });
    repo.github.seed(json!({ "runs": [described] }));
    repo.write(
        "../event.json",
        json!({ "pull_request": { "number": 1, "head": head } }).to_string(),
    );
    repo.write("../outputs", "")
        .write("../yiac-action/bin/keep", "");
    let _ = std::os::unix::fs::symlink(binary(), repo.beside("yiac-action/bin/yiac"));
    let mut command = repo.command(project().join("scripts/action/run"));
    command
        .env("GITHUB_WORKSPACE", &repo.root)
        .env("RUNNER_TEMP", repo.root.parent().unwrap())
        .env("GITHUB_RUN_ID", run.to_string())
        .envs([
            ("ARGS", ""),
            ("GITHUB_ACTIONS", "true"),
            ("GITHUB_API_URL", &repo.github.url),
            ("GITHUB_SERVER_URL", &repo.github.url),
            ("GITHUB_REPOSITORY", "acme/infra"),
            ("GITHUB_EVENT_PATH", "../event.json"),
            ("GITHUB_OUTPUT", "../outputs"),
            ("GITHUB_STEP_SUMMARY", "../summary"),
            ("GITHUB_SHA", "def"),
            ("GITHUB_RUN_ATTEMPT", "1"),
            ("YIAC_CHECK_TOKEN", "ghs_test"),
        ]);
    let variable = |name: &str| {
        if name == "args" {
            "ARGS".into()
        } else {
            format!("YIAC_CHECK_{}", name.to_uppercase())
        }
    };
    let outcome =
        Outcome::of(command.envs(inputs.iter().map(|(name, value)| (variable(name), value))));
    let outputs = repo.read("../outputs");
    (
        outcome,
        outputs
            .lines()
            .filter_map(|line| line.split_once('='))
            .map(|(a, b)| (a.into(), b.into()))
            .collect(),
    )
}

fn comments(repo: &Repo) -> Vec<String> {
    repo.github
        .all("comments")
        .iter()
        .map(|it| it["body"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn each_plan_keeps_a_comment_of_its_own_beside_the_pipelines() {
    let repo = Repo::new();
    let [dev, live] = [r#"{"env": "dev"}"#, r#"{"env": "live"}"#]
        .map(|it| [("plan", "plan.json"), ("matrix", it)]);
    repo.write("plan.json", plan("update"));
    step(&repo, 1, &dev).0.exits(0);
    repo.holds("dev/a", "one")
        .pull(1)
        .play()
        .ends(0, "dev/a changes");
    step(&repo, 1, &live).0.exits(0);
    let before = comments(&repo);
    assert_eq!(before.len(), 3);

    repo.write("plan.json", plan("delete"));
    step(&repo, 1, &dev).0.exits(2).says("its own `name`");
    step(&repo, 3, &dev).0.exits(0).says("t.a");
    repo.write("plan.json", plan("create"));
    step(&repo, 2, &dev).0.exits(0);
    assert_has(&comments(&repo)[0], "**delete** `t.a` in `plan.json, dev`");
    assert_eq!(comments(&repo)[1..], before[1..]);

    // A job that may not read runs keeps the newer comment only if the pull request has a newer commit.
    for (head, shown) in [("newer", "**delete**"), ("abc", "1 to create")] {
        repo.github
            .seed(json!({ "pulls": [{ "number": 1, "head_sha": head }] }));
        repo.fault(json!({ "path": "/actions/runs/", "status": 403 }));
        step(&repo, 2, &dev).0.exits(0);
        assert_has(&comments(&repo)[0], shown);
    }
}

#[test]
fn a_plan_outside_a_consumer_gets_gates_outputs_and_a_summary() {
    let sandbox = Sandbox::empty();
    sandbox.write("plan.json", plan("update")).write(
        "my rules/no.rego",
        "package no\ndeny contains \"t.a is wrong\"\n",
    );
    let repo = Repo::of(sandbox);
    let (outcome, outputs) = step(
        &repo,
        1,
        &[
            ("plan", "plan.json"),
            ("name", "net"),
            ("policy", "my rules\n"),
        ],
    );
    outcome
        .exits(3)
        .says("::error title=no in net::")
        .never_says("hidden");
    let local = repo
        .yiac("check plan.json --format json")
        .stack("plan.json");
    assert_eq!(
        [
            &*outputs["status"],
            &outputs["destroys"],
            &outputs["digest"]
        ],
        ["blocked", "0", local["digest"].as_str().unwrap()]
    );
    assert_eq!(outputs["counts"].parse::<Value>().unwrap(), local["counts"]);
    for text in [
        repo.read("../summary"),
        repo.read(&outputs["report"]),
        repo.read(&outputs["sarif"]),
        repo.comment(1),
    ] {
        assert!(
            text.contains("t.a is wrong") && !text.contains("hidden"),
            "{text}"
        );
    }

    let (outcome, outputs) = step(&repo, 2, &[("plan", "gone.json"), ("name", "net")]);
    outcome.exits(2);
    assert_eq!([&outputs["status"], &outputs["digest"]], ["failed", ""]);
    assert_has(&repo.comment(1), "cannot read gone.json");
    step(&repo, 3, &[("plan", "plan.json"), ("comment", "false")])
        .0
        .exits(0);
    assert_eq!(comments(&repo).len(), 1);
    repo.write("config.yaml", "gates: {no: advisory}\n");
    let inputs = [
        ("plan", "plan.json"),
        ("policy", "my rules"),
        ("comment", "false"),
    ];
    step(&repo, 3, &inputs)
        .0
        .exits(0)
        .says("::warning title=no in plan.json::");
    step(&repo, 3, &[])
        .0
        .exits(2)
        .says("neither `plan` nor `args`");
    step(&repo, 3, &[("plan", "plan.json"), ("args", "list")])
        .0
        .exits(1)
        .says("either plan or args");
}

#[test]
fn a_waiver_and_a_report_belong_to_one_plan() {
    let repo = Repo::new();
    let waiver =
        "{policy: stateful, resource: 'dev/plan.json:*', reason: r, owner: o, expires: 2999-01-01}";
    repo.write("config.yaml", format!("\u{feff}waivers: [{waiver}]"));
    let reports = [("dev", 0), ("prod", 3)].map(|(folder, code)| {
        let path = format!("{folder}/plan.json");
        repo.write(
            &path,
            plan("delete").replace("\"t\"", "\"aws_db_instance\""),
        );
        repo.yiac(&format!("-C {folder} check plan.json"))
            .exits(code);
        let (outcome, outputs) = step(
            &repo,
            1,
            &[("plan", repo.root.join(path).to_str().unwrap())],
        );
        outcome.exits(code);
        outputs["report"].clone()
    });
    assert_has(&repo.read(&reports[0]), "dev/plan.json");
    assert_has(&repo.read(&reports[1]), "prod/plan.json");
}
