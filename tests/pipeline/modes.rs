//! `approval: pull-request` and `approval: none`.

mod replace;

use serde_json::json;

use crate::repo::{Repo, assert_has};

/// Its environment has no reviewers.
fn with_approval(mode: &str) -> Repo {
    let repo = Repo::new();
    repo.write(
        "config.yaml",
        format!("backend: {{type: local, key: lab}}\napproval: {mode}\n"),
    );
    repo.push();
    let writers = ["author", "reviewer", "robot[bot]"].map(|login| json!({ "login": login }));
    repo.github.seed(json!({ "environments": [{ "name": "lab-dev", "reviewers": [] }], "collaborators": writers }));
    repo.github
        .seed(json!({ "rulesets": [{ "branch": "main" }] }));
    repo
}

fn approve(repo: &Repo, pull: u64) {
    let head = repo.git(&format!("rev-parse change-{pull}"));
    repo.github
        .seed(json!({ "reviews": [{ "pull": pull, "commit_id": head }] }));
}

#[test]
fn only_another_writers_standing_approval_of_the_last_commit_counts() {
    let repo = with_approval("pull-request");
    repo.github
        .seed(json!({ "collaborators": [{ "login": "reader", "permission": "read" }] }));
    repo.holds("dev/a", "draft").pull(1);
    let earlier = repo.git("rev-parse HEAD");
    repo.holds("dev/a", "one")
        .pull(1)
        .play()
        .ends(0, "dev/a changes");
    let head = repo.git("rev-parse HEAD");
    let mut run = repo.merge(1);
    run.play().ends(3, "dev/a blocked");
    for (user, state, commit) in [
        ("author", "APPROVED", &head),
        ("reader", "APPROVED", &head),
        ("robot[bot]", "APPROVED", &head),
        ("reviewer", "APPROVED", &earlier),
        ("reviewer", "COMMENTED", &head),
        ("reviewer", "DISMISSED", &head),
    ] {
        repo.github.seed(json!({ "reviews": [{ "pull": 1, "user": user, "state": state, "commit_id": commit }] }));
        run.review(1)
            .apply()
            .ends(3, "dev/a blocked")
            .says("but its author approved the last commit of pull request 1");
    }
    approve(&repo, 1);
    repo.github.seed(
        json!({ "reviews": [{ "pull": 1, "state": "CHANGES_REQUESTED", "commit_id": head }] }),
    );
    run.review(1).apply().ends(3, "dev/a blocked");
    assert_eq!(repo.applied("dev/a"), "");

    approve(&repo, 1);
    run.review(1)
        .apply()
        .ends(0, "dev/a applied")
        .says("Approved by `reviewer`");
}

#[test]
fn the_digest_comes_from_the_artifact_and_must_match() {
    let repo = with_approval("pull-request");
    let mut pull = repo.holds("dev/a", "one").pull(1);
    pull.play().ends(0, "dev/a changes");
    approve(&repo, 1);
    repo.github.seed(
        json!({ "artifacts": [{ "run_id": pull.id, "name": "yiac-report", "expired": true }] }),
    );
    assert_has(&repo.comment(1), "1 to create");
    repo.merge(1)
        .play()
        .ends(3, "dev/a blocked")
        .says("No approved pull request showed this plan");

    repo.holds("dev/a", "two")
        .pull(2)
        .play()
        .ends(0, "dev/a changes");
    approve(&repo, 2);
    repo.holds("dev/a", "by-hand").yiac("apply --yes").exits(0);
    repo.git("checkout --quiet .");
    repo.merge(2)
        .play()
        .ends(3, "dev/a blocked")
        .says("Differs from pull request 2");
    assert_eq!(repo.applied("dev/a"), "by-hand");
}

#[test]
fn a_stack_that_no_pull_request_showed_is_planned_by_the_next() {
    let repo = with_approval("pull-request");
    repo.holds("dev/a", "one")
        .reads("dev/b", "a")
        .pull(1)
        .play()
        .ends(0, "dev/a changes, dev/b waiting");
    approve(&repo, 1);
    repo.merge(1)
        .play()
        .ends(3, "dev/a applied, dev/b blocked")
        .says("The next pull request plans it again");

    repo.write("README.md", "Text\n");
    repo.pull(2)
        .play()
        .ends(0, "dev/a unchanged, dev/b changes");
    approve(&repo, 2);
    repo.merge(2)
        .play()
        .ends(0, "dev/a unchanged, dev/b applied");

    repo.holds("dev/c", "pushed")
        .push()
        .play()
        .ends(3, "dev/c blocked");
}

#[test]
fn none_needs_no_reviewer_but_keeps_the_branch_rule_and_stays_out_of_production() {
    let repo = with_approval("none");
    repo.holds("dev/a", "one")
        .push()
        .until_approval()
        .apply()
        .ends(0, "dev/a applied");

    repo.github
        .seed(json!({ "environments": [{ "name": "lab-dev", "branches": null }] }));
    repo.holds("dev/a", "two")
        .push()
        .play()
        .ends(3, "dev/a blocked")
        .says("does not admit `main` alone");
    repo.holds("prod/a", "one")
        .push()
        .play()
        .ends(1, "")
        .says("production");
    assert_eq!([repo.applied("dev/a"), repo.applied("prod/a")], ["one", ""]);
}

#[test]
fn only_this_pull_requests_report_from_before_the_approval_counts() {
    let repo = with_approval("pull-request");
    let mut pull = repo.holds("dev/a", "one").pull(1);
    pull.play().ends(0, "dev/a changes");
    approve(&repo, 1);
    // The cloud changes, and the same commit is planned again: by a re-run, and for another pull request.
    repo.holds("dev/a", "by-hand").yiac("apply --yes").exits(0);
    repo.git("checkout --quiet .");
    pull.attempt = 2;
    pull.play().ends(0, "dev/a changes");
    let mut other = repo.event(
        "pull_request",
        "refs/pull/2/merge",
        &pull.sha,
        pull.payload.clone(),
    );
    other.payload["pull_request"]["number"] = 2.into();
    repo.github
        .seed(json!({ "pulls": [{ "number": 2, "head_sha": repo.git("rev-parse HEAD"), "base_ref": "other" }] }));
    other.play().ends(0, "dev/a changes");

    let mut run = repo.merge(1);
    run.play()
        .ends(3, "dev/a blocked")
        .says("approved before the run that showed this plan");
    repo.github.seed(
        json!({ "artifacts": [{ "run_id": pull.id, "name": "yiac-report-2", "expired": true }] }),
    );
    approve(&repo, 1);
    run.review(1)
        .apply()
        .ends(3, "dev/a blocked")
        .says("No approved pull request showed this plan");
    assert_eq!(repo.applied("dev/a"), "by-hand");
}

#[test]
fn a_rerun_after_the_approval_leaves_the_approved_report_standing() {
    let repo = with_approval("pull-request");
    let mut pull = repo.holds("dev/a", "one").pull(1);
    pull.play().ends(0, "dev/a changes");
    approve(&repo, 1);
    pull.attempt = 2;
    pull.play().ends(0, "dev/a changes");
    repo.merge(1).play().ends(0, "dev/a applied");
}

#[test]
fn the_default_branch_must_require_a_review_and_doctor_says_so() {
    let mut repo = with_approval("pull-request");
    repo.sandbox.set("GITHUB_API_URL", &repo.github.url);
    repo.sandbox.set("GITHUB_TOKEN", "ghs_test");
    repo.sandbox.set("GITHUB_REPOSITORY", "acme/infra");
    repo.holds("dev/a", "one")
        .pull(1)
        .play()
        .ends(0, "dev/a changes");
    approve(&repo, 1);
    repo.yiac("doctor")
        .says("a ruleset requires a review on `main`");

    let mut run = repo.merge(1).until_approval();
    for change in [
        json!({ "branch": "main", "approvals": 0 }),
        json!({ "branch": "main", "remove": true }),
    ] {
        repo.github.seed(json!({ "rulesets": [change] }));
        run.apply()
            .ends(3, "dev/a blocked")
            .says("No ruleset requires a review on `main`");
    }
    assert_eq!(run.review(1).outputs["jobs"], json!([]));
    repo.yiac("doctor")
        .exits(1)
        .says("No ruleset requires a review on `main`");
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn a_deleted_stack_is_destroyed_under_the_stricter_of_its_old_settings_and_todays() {
    let repo = Repo::new();
    repo.settings(
        "lab/dev",
        "approval: none\ngithub_environment: open\ngates: {opa: advisory}\n",
    );
    repo.push();
    repo.github
        .seed(json!({ "environments": [{ "name": "open", "branches": ["main"] }] }));
    repo.holds("dev/a", "one")
        .push()
        .until_approval()
        .apply()
        .ends(0, "dev/a applied");

    repo.write(
        "policies/no.rego",
        "package no\ndeny contains \"terraform_data.a must stay\"\n",
    );
    repo.remove("lab")
        .push()
        .play()
        .ends(3, "dev/a blocked")
        .says("must stay");
    repo.git("rm -r --quiet policies");
    let mut run = repo.push().until_approval();
    assert_eq!(run.outputs["jobs"][0]["environment"], "lab-dev");
    run.apply()
        .ends(3, "dev/a blocked")
        .says("No reviewer approved");
    run.approve().apply().ends(0, "dev/a applied");
}
