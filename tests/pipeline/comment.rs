//! The one comment, the annotations, and a GitHub that is slow or down.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::repo::{Repo, assert_has};

const PLANNED: &str = "dev/a changes";

#[test]
fn a_502_after_the_comment_was_stored_makes_no_second_one() {
    let repo = Repo::new();
    repo.fault(json!({ "method": "POST", "path": "/comments", "after": true }));
    repo.holds("dev/a", "one").pull(1).play().ends(0, PLANNED);
    assert_has(&repo.comment(1), "1 to create");
}

#[test]
fn ours_is_found_as_comment_250_and_a_quoted_marker_is_left_alone() {
    let repo = Repo::new();
    let quote = json!({ "body": "<!-- yiac run=1.1 -->\nIs this right?" });
    repo.github.seed(json!({ "comments": vec![&quote; 249] }));
    repo.holds("dev/a", "one").pull(1).play().ends(0, PLANNED);
    repo.holds("dev/a", "two").pull(1).play().ends(0, PLANNED);
    assert_has(&repo.comment(1), "\"two\"");
    assert!(
        repo.github.all("comments")[..249]
            .iter()
            .all(|it| it["body"] == quote["body"])
    );
}

#[test]
fn an_older_run_leaves_the_newer_comment() {
    let repo = Repo::new();
    let mut old = repo.holds("dev/a", "one").pull(1);
    old.play();
    repo.holds("dev/a", "two").pull(1).play().ends(0, PLANNED);
    old.ends(0, PLANNED);
    assert_has(&repo.comment(1), "\"two\"");
    assert_has(
        &repo.comment(1),
        &format!("Commit [`{:.7}`]", repo.git("rev-parse HEAD")),
    );
}

#[test]
fn a_change_to_no_stack_gets_no_comment_and_keeps_no_stale_one() {
    let repo = Repo::new();
    repo.pull(1).play().ends(0, "");
    assert_eq!(repo.github.all("comments"), [] as [Value; 0]);
    repo.holds("dev/a", "one").pull(1).play().ends(0, PLANNED);
    repo.remove("lab").pull(1).play().ends(0, "");
    assert_has(&repo.comment(1), "no stack is affected");
}

#[test]
fn the_merged_pull_request_is_told_the_outcome() {
    let repo = Repo::new();
    repo.holds("dev/a", "one").pull(1).play().ends(0, PLANNED);
    let mut run = repo.merge(1).until_approval();
    run.ends(1, "dev/a failed");
    assert_has(&repo.comment(1), "❌ Apply: 1 stack failed");
    run.attempt = 2;
    run.play().ends(0, "dev/a applied");
    assert_has(&repo.comment(1), "✅ Apply: 1 created");
}

#[test]
fn pull_requests_that_a_later_run_applied_are_told_too() {
    let repo = Repo::new();
    repo.holds("dev/a", "one").pull(1).play().ends(0, PLANNED);
    repo.merge(1).until_approval().ends(1, "dev/a failed");
    repo.holds("dev/b", "one")
        .pull(2)
        .play()
        .ends(0, "dev/b changes");
    repo.merge(2).play().ends(0, "dev/a applied, dev/b applied");
    [1, 2]
        .into_iter()
        .for_each(|pull| assert_has(&repo.comment(pull), "✅ Apply: 2 created"));
}

#[test]
fn mistakes_findings_and_destroys_are_marked_on_their_lines() {
    let repo = Repo::new();
    let at = "file=environments/lab/dev/a/resources.yaml,line=2";
    repo.stack(
        "lab/dev/a",
        "local_file:\n  note: {content: text, file_permision: 0600}\n",
    );
    repo.pull(1)
        .play()
        .ends(1, "")
        .says(&format!("::error {at},title=yiac::"));
    assert_has(&repo.comment(1), "`file_permission`");

    repo.git("checkout --quiet main");
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a applied");
    repo.holds("dev/a", "one, triggers_replace: two");
    repo.write(
        "policies/no.rego",
        "package no\ndeny contains \"terraform_data.a is 100% wrong\"\n",
    );
    let outcome = repo.pull(2).play().ends(3, "dev/a blocked");
    outcome
        .says(&format!("::error {at},title=no in lab/dev/a::"))
        .says("100%25 wrong")
        .says(&format!("::warning {at},title=Destroys in lab/dev/a::"));
}

#[test]
fn rate_limits_are_waited_out_and_server_errors_retried() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "one").pull(1);
    run.play();
    repo.fault(json!({ "method": "GET", "status": 503 }));
    let spent = json!({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" });
    repo.fault(json!({ "method": "GET", "status": 403, "headers": spent }));
    repo.fault(json!({ "method": "POST", "status": 429, "headers": { "retry-after": "3" } }));
    let start = Instant::now();
    run.ends(0, PLANNED);
    assert!(start.elapsed() > Duration::from_secs(4));
    assert_has(&repo.comment(1), "1 to create");

    repo.fault(json!({ "status": 403, "headers": { "retry-after": "3600" } }));
    run.ends(1, PLANNED)
        .says("run again in 60 minutes")
        .never_says("permissions");
    repo.fault(json!({ "times": 5 }));
    run.ends(1, PLANNED).says("GitHub answered 502");
    assert_has(&run.summary, "1 to create");
}

#[test]
fn an_app_comments_with_a_narrow_masked_token() {
    let repo = Repo::new();
    let app: Value = serde_json::from_str(&repo.github.get("/_control/app")).unwrap();
    let mut run = repo.holds("dev/a", "one").pull(1);
    run.play()
        .set("YIAC_APP_ID", &app["id"].to_string())
        .ends(2, PLANNED)
        .says("Pass both, or neither");
    let outcome = run
        .set("YIAC_APP_PRIVATE_KEY", app["private_key"].as_str().unwrap())
        .ends(0, PLANNED);
    let granted = repo.github.all("tokens").pop().unwrap();
    assert_eq!(granted["permissions"], json!({ "pull_requests": "write" }));
    outcome.says(&format!(
        "::add-mask::{}\n",
        granted["token"].as_str().unwrap()
    ));

    run.attempt = 2;
    run.ends(0, PLANNED);
    assert_has(&repo.comment(1), "run=1.2");
    assert_eq!(repo.github.all("comments")[0]["user"], "iac-app[bot]");
}

#[test]
fn a_run_that_a_newer_push_cancelled_fails_and_leaves_the_comment_alone() {
    let repo = Repo::new();
    repo.holds("dev/a", "one").pull(1).play().ends(0, PLANNED);
    let before = repo.comment(1);
    let mut cancelled = repo.holds("dev/b", "one").pull(1);
    cancelled.discover().exits(0);
    repo.holds("dev/b", "two").pull(1);
    cancelled
        .ends(1, "")
        .says("A newer push to this pull request replaced this run")
        .never_says("2 stacks failed");
    assert_eq!(repo.comment(1), before);
}
