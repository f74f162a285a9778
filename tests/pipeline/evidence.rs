//! What an auditor and the platform team read of past applies.

use serde_json::{Value, json};
use yiac_test::{Outcome, binary};

use crate::repo::Repo;

fn ask(repo: &Repo, args: &str) -> Outcome {
    let mut command = repo.command(binary());
    let variables = [
        ("GITHUB_API_URL", &*repo.github.url),
        ("GITHUB_TOKEN", "ghs_test"),
    ];
    Outcome::of(command.args(args.split(' ')).envs(variables))
}

fn evidence(repo: &Repo, format: &str) -> Outcome {
    let args = format!("evidence --since 2020-01-01 --repository acme/infra --format {format}");
    ask(repo, &args).exits(0)
}

/// Each line's stack, result and doubt.
fn lines(repo: &Repo) -> Vec<String> {
    let brief = |line: &str| {
        let it: Value = serde_json::from_str(line).unwrap();
        assert_eq!(it["confirmed"], it["doubt"].is_null());
        let words = ["stack", "status", "doubt"].map(|key| it[key].as_str().unwrap_or("-"));
        words.join(" ")
    };
    evidence(repo, "jsonl").stdout.lines().map(brief).collect()
}

fn store(repo: &Repo, payload: Value) {
    let record = json!({ "task": "yiac:evidence", "environment": "yiac-records", "sha": "0".repeat(40), "payload": payload });
    repo.github.seed(json!({ "deployments": [record] }));
}

#[test]
fn evidence_says_who_approved_what_and_marks_all_that_it_cannot_confirm() {
    let repo = Repo::new();
    let waiver =
        "waivers: [{policy: stateful, resource: x, reason: kept, owner: ops, expires: 2999-01-01}]";
    repo.settings("lab/dev/a", waiver);
    let mut run = repo.holds("dev/a", "one").push();
    run.play().ends(0, "dev/a applied");
    assert_eq!(lines(&repo), ["lab/dev/a applied -"]);
    let first = evidence(&repo, "json").json()["applies"][0].take();
    assert_eq!(first["approver"], "reviewer");
    assert_eq!(first["commit"], run.sha);
    evidence(&repo, "text")
        .says("1 stack, 0 not confirmed")
        .says("1 created")
        .says("kept (owner ops, until 2999-01-01)");

    // A retry's copy, a killed job, false evidence for that job, a record of format 1, and nonsense.
    let all = repo.github.all("deployments");
    let real = all.iter().find(|it| it["payload"]["kind"] == "evidence");
    store(&repo, real.unwrap()["payload"].clone());
    let job = json!({ "run": run.id, "attempt": 1, "key": "1-2" });
    store(
        &repo,
        json!({ "format": 2, "kind": "applying", "job": job, "stacks": ["lab/dev/killed"] }),
    );
    let false_one =
        json!({ "stack": "=cmd()|<b>", "status": "applied", "run": run.id, "approver": "007" });
    store(
        &repo,
        json!({ "format": 2, "kind": "evidence", "job": job, "applies": [false_one] }),
    );
    store(
        &repo,
        serde_json::from_str(include_str!("fixtures/evidence-format-1.json")).unwrap(),
    );
    store(
        &repo,
        json!({ "format": 2, "kind": "evidence", "applies": 1 }),
    );
    assert_eq!(
        lines(&repo),
        [
            "lab/dev/a applied -",
            "lab/dev/killed unfinished a job that is killed leaves no proof",
            "=cmd()|<b> applied its run still has artifacts, and none is its proof",
            "aws/dev/network applied format 1 has no proof",
            "- unreadable this release cannot read the record",
        ]
    );
    evidence(&repo, "csv")
        .says(r#""'=cmd()|<b>","applied","","","'007""#)
        .says(r#""lab/dev/killed","begun and not finished""#)
        .says(r#""4 created","reviewers","LOGIN","7""#);
    evidence(&repo, "markdown").never_says("<b>");

    repo.expire();
    assert_eq!(
        lines(&repo)[0],
        "lab/dev/a applied its proof has expired, or was deleted"
    );
    let past = "evidence --repository acme/infra --since 2020-01-01 --until";
    let outcome = ask(&repo, &format!("{past} 2020-12-31")).exits(0);
    outcome.says("0 stacks");
    ask(&repo, &format!("{past} 2019-12-31")).exits(2);
    ask(&repo, "list --format csv").exits(2);
}
