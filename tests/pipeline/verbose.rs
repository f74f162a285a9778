//! What `--verbose` says of a run. Every job of these tests has that flag.

use serde_json::json;

use crate::repo::{Repo, assert_has};

#[test]
fn the_log_has_each_git_command_and_decision_but_no_token() {
    let repo = Repo::new();
    let mut first = repo.holds("dev/a", "one").reads("dev/b", "a").push();
    first.play().ends(0, "dev/a applied, dev/b applied");
    for line in [
        "running git fetch --no-tags",
        "running git cat-file --batch",
        "no `complete` record is confirmed",
        "lab/dev/b is affected: its environment has no complete apply yet",
        "lab/dev/b waits. It comes after `lab/dev/a`",
        "the apply of lab/dev/a is permitted: reviewer approved this very plan",
    ] {
        assert_has(&first.log, line);
    }
    // The second is how the token's Base64 starts, in git's header.
    for token in ["ghs_job_", "eC1hY2Nlc3MtdG9rZW4"] {
        assert!(!first.log.contains(token), "{}", first.log);
    }

    let forged = repo.forge(json!({ "format": 2, "kind": "complete" }));
    let mut second = repo.holds("dev/a", "two").push().until_approval();
    second.apply();
    for line in [
        &format!("the `complete` record of run {} is believed", first.id),
        &format!("deployment {forged} is not believed"),
        "the apply of lab/dev/a is refused: No reviewer approved",
    ] {
        assert_has(&second.log, line);
    }
}

#[test]
fn a_debug_run_logs_too_and_a_users_text_is_no_workflow_command() {
    let repo = Repo::new();
    repo.holds("dev/a", "one").commit();
    let mut command = repo.command(yiac_test::binary());
    command.env("RUNNER_DEBUG", "1").args([
        "list",
        "--changed-since",
        "x\n::error::one ##[error]two",
    ]);
    yiac_test::Outcome::of(&mut command)
        .exits(2)
        .says("running git rev-parse --verify --quiet --end-of-options x\\n::error::one ##\\[error]two")
        .never_says("\n::")
        .never_says("##[");
}

#[test]
fn discover_compares_only_the_changed_environment_and_loads_the_base_once() {
    let repo = Repo::new();
    repo.holds("dev/a", "one").holds("qa/a", "one").push();
    let mut run = repo.holds("dev/a", "two").pull(1);
    run.play().ends(0, "dev/a changes");
    assert_eq!(
        run.log.matches("stacks may differ").count(),
        1,
        "{}",
        run.log
    );
    assert_has(&run.log, "1 of 2 stacks may differ");
    assert!(!run.log.contains("every stack is loaded"), "{}", run.log);
}
