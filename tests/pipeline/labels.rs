//! The labels on a pull request.

use serde_json::json;

use crate::repo::Repo;

#[test]
fn labels_follow_the_newest_plan_and_leave_others_alone() {
    let repo = Repo::new();
    let has = |labels: &[&str]| assert_eq!(repo.github.all("pulls")[0]["labels"], json!(labels));
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a applied");
    repo.write("policies/no.rego", "package no\ndeny contains \"no\"\n");
    let mut old = repo.holds("dev/a", "one, triggers_replace: two").pull(1);
    repo.github
        .seed(json!({ "pulls": [{ "number": 1, "labels": ["bug"] }] }));
    old.play()
        .set("YIAC_LABELS", "false")
        .ends(3, "dev/a blocked");
    repo.fault(json!({ "path": "/labels", "status": 403 }));
    old.set("YIAC_LABELS", "true")
        .ends(3, "dev/a blocked")
        .says("::warning title=yiac::The pull request's labels");
    has(&["bug"]);
    old.ends(3, "dev/a blocked");
    let all = ["bug", "yiac:blocked", "yiac:changes", "yiac:destroys"];
    has(&all);

    // A run that plans nothing cannot say that the destroy is gone.
    repo.stack("lab/dev/a", "nonsense");
    repo.pull(1).play().ends(1, "");
    has(&all);

    std::fs::remove_dir_all(repo.root.join("policies")).unwrap();
    let mut new = repo.holds("dev/a", "one").pull(1);
    let before = repo.github.all("requests").len();
    new.play().ends(0, "");
    assert!(repo.github.all("requests").len() - before <= 10);
    old.ends(3, "dev/a blocked");
    has(&["bug"]);

    // Nor does a run whose commit is no longer the last, though no newer one has commented yet.
    let mut overtaken = repo.holds("dev/a", "two").pull(1);
    repo.holds("dev/a", "one").pull(1);
    overtaken.play().ends(0, "dev/a changes");
    has(&["bug"]);

    // A stack that waits may yet destroy what the last plan did.
    repo.holds("dev/a", "one, triggers_replace: two")
        .pull(1)
        .play()
        .ends(0, "dev/a changes");
    repo.holds("dev/a", "two")
        .reads("dev/b", "a")
        .pull(1)
        .play()
        .ends(0, "dev/a changes, dev/b waiting");
    has(&["bug", "yiac:changes", "yiac:destroys"]);
}

#[test]
fn a_fixed_pull_request_is_not_blocked_while_a_stack_waits() {
    let repo = Repo::new();
    let has = |labels: &[&str]| assert_eq!(repo.github.all("pulls")[0]["labels"], json!(labels));
    repo.write("policies/no.rego", "package no\ndeny contains \"no\"\n");
    repo.holds("dev/a", "one")
        .pull(1)
        .play()
        .ends(3, "dev/a blocked");
    has(&["yiac:blocked", "yiac:changes"]);

    std::fs::remove_dir_all(repo.root.join("policies")).unwrap();
    repo.reads("dev/b", "a")
        .pull(1)
        .play()
        .ends(0, "dev/a changes, dev/b waiting");
    has(&["yiac:changes"]);
}
