//! The records are stored data: a change here must still read what earlier releases wrote.

use serde_json::{Value, json};

use crate::repo::Repo;

#[test]
fn an_apply_stores_exactly_these_payloads() {
    let repo = Repo::new();
    repo.write(
        "config.yaml",
        "backend: {type: local, key: lab}\nworkflow: {iac_shared_module_ref: v1.0.0}\n",
    );
    repo.settings("lab/dev", "gates: {no: soft-mandatory}\nwaivers:\n  - {policy: no, resource: '*', reason: needed, owner: team, expires: 2999-01-01}\n");
    repo.write(
        "policies/no.rego",
        "package no\ndeny contains \"terraform_data.a is wrong\"\n",
    );
    repo.holds("dev/a", "one")
        .pull(7)
        .play()
        .ends(0, "dev/a changes");
    let mut run = repo.merge(7);
    run.play().ends(0, "dev/a applied");

    let (stored, commit) = (repo.github.all("deployments"), &run.sha);
    let platform = stored[3]["payload"]["bases"]["lab/dev"]["platform"]
        .as_str()
        .unwrap();
    assert_eq!(
        platform
            .strip_prefix(concat!(env!("CARGO_PKG_VERSION"), "+"))
            .map(str::len),
        Some(12)
    );
    let counts = |create: u8| {
        json!({
            "create": create, "update": 0, "replace": 0, "delete": 0, "import": 0, "move": 0, "forget": 0, "output": 0,
        })
    };
    let job = json!({ "run": 2, "attempt": 1, "key": "1-1" });
    let evidence = json!({
        "stack": "lab/dev/a", "status": "applied", "commit": commit, "run": 2, "attempt": 1,
        "platform_ref": "v1.0.0", "pull_request": 7, "approval": "reviewers", "approver": "reviewer",
        "digest": repo.read(run.artifact("yiac-report/report.json")).parse::<Value>().unwrap()["stacks"][0]["digest"],
        "counts": counts(1), "made": counts(1), "left": counts(0),
        "gates": { "opa_enabled": true, "levels": { "no": "soft-mandatory" }, "findings": 1 },
        "waivers": ["no: needed (owner team, until 2999-01-01)"],
    });
    let expected = json!([
        ["yiac", {
            "format": 2, "kind": "started", "run": 2, "commit": commit, "environment": "lab/dev", "stacks": ["lab/dev/a"],
        }],
        ["yiac:evidence", { "format": 2, "kind": "applying", "job": job, "stacks": ["lab/dev/a"] }],
        ["yiac:evidence", { "format": 2, "kind": "evidence", "job": job, "applies": [evidence] }],
        ["yiac", {
            "format": 2, "kind": "complete", "run": 2, "commit": commit, "seen": 0, "open": [],
            "closed": [stored[0]["id"]], "unconfirmed": [], "vanished": [],
            "bases": { "lab/dev": { "commit": commit, "platform": platform } },
        }],
    ]);
    assert_eq!(
        stored
            .iter()
            .map(|it| json!([it["task"], it["payload"]]))
            .collect::<Value>(),
        expected
    );
    assert!(
        stored
            .iter()
            .all(|it| it["environment"] == "yiac-records" && it["sha"] == **commit)
    );
}

#[test]
fn a_base_is_found_behind_many_records_and_a_new_platform_affects_every_stack() {
    let repo = Repo::new();
    let mut first = repo.holds("dev/a", "one").push();
    first.play().ends(0, "dev/a applied");
    let mut older = repo.github.all("deployments").pop().unwrap()["payload"].clone();
    older["bases"]["lab/dev"]["platform"] = "0.0.1+000000000000".into();
    crate::forged::forge_with_proof(&repo, older);
    let junk = json!({ "task": "yiac", "environment": "yiac-records", "sha": first.sha, "payload": "not ours" });
    repo.github.seed(json!({ "deployments": vec![junk; 120] }));
    repo.push().discover().exits(0).says("the platform changed");
}

#[test]
fn nothing_is_applied_unless_the_records_can_be_read_and_the_start_stored() {
    let repo = Repo::new();
    let refuse =
        |method| repo.fault(json!({ "method": method, "path": "/deployments", "status": 403 }));
    refuse("GET");
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(1, "")
        .says("GitHub answered 403");
    refuse("POST");
    repo.push().play().ends(1, "dev/a failed");
    let mut run = repo.push().until_approval();
    refuse("POST");
    run.approve().apply().ends(1, "dev/a failed");
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn a_record_that_a_retry_stored_twice_does_no_harm() {
    let repo = Repo::new();
    repo.fault(json!({ "method": "POST", "path": "/deployments", "after": true }));
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a applied");
    repo.push().play().ends(0, "dev/a unchanged");
    repo.push().play().ends(0, "");
}

#[test]
fn an_apply_whose_evidence_was_not_stored_fails_the_run() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "one").push().until_approval();
    repo.fault(json!({ "method": "POST", "path": "/deployments", "status": 403, "skip": 1 }));
    run.approve()
        .apply()
        .ends(1, "dev/a applied")
        .says("The evidence of this apply was not stored");
}
