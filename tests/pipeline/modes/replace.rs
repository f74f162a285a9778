//! The `replace` input of a manual run.

use crate::repo::{Repo, assert_has};

const ENTRY: &str = "lab/dev/a:resource.terraform_data.a";

#[test]
fn a_manual_run_replaces_what_reviewers_approved_and_readers_follow() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .holds("dev/b", "!ref a:resource.terraform_data.a.id");
    let mut merge = repo.push();
    merge
        .set("YIAC_REPLACE", ENTRY)
        .discover()
        .exits(2)
        .says("Only a manual run");
    merge
        .rerun()
        .set("YIAC_REPLACE", "")
        .play()
        .ends(0, "dev/a applied, dev/b applied");
    let id = repo.applied("dev/b");

    let mut run = repo.manual("apply", "");
    run.set("YIAC_REPLACE", ENTRY);
    let mut run = run.until_approval();
    assert_has(&run.summary, "a replacement was asked for");
    run.play_from(1)
        .ends(0, "dev/a applied, dev/b applied")
        .says("1 replaced")
        .never_says("second plan");
    assert_ne!(repo.applied("dev/b"), id);
}

#[test]
fn a_freeze_or_approval_in_pull_requests_refuses_a_replacement() {
    let repo = super::with_approval("none");
    let mut merge = repo.holds("dev/a", "one").push();
    merge.play().ends(0, "dev/a applied");
    for (setting, refusal) in [
        (
            "approval: pull-request",
            "No pull request can show a `replace`",
        ),
        (
            "freezes: [{from: 2000-01-01, until: 2999-01-01, reason: year end}]",
            "It is frozen",
        ),
    ] {
        repo.settings("lab/dev", setting);
        repo.push();
        let mut run = repo.manual("apply", "");
        run.set("YIAC_REPLACE", ENTRY);
        run.play().ends(3, "dev/a blocked").says(refusal);
    }
}
