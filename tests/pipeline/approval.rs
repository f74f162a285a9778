//! Nothing is applied but the plan that a reviewer approved.

use serde_json::json;

use crate::repo::{Repo, assert_has};

#[test]
fn an_environment_that_is_not_protected_says_what_to_set() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "one").push().until_approval();
    let reviewed = |branches| json!({ "reviewers": ["reviewer"], "branches": branches });
    for (mut environment, complaint) in [
        (json!({ "reviewers": [] }), "has no required reviewers"),
        (
            json!({ "reviewers": [], "wait_timer": 30 }),
            "has no required reviewers",
        ),
        (reviewed(json!(null)), "does not admit `main` alone"),
        (
            reviewed(json!(["main", "release/*"])),
            "does not admit `main` alone",
        ),
        (reviewed(json!(["tag:main"])), "does not admit `main` alone"),
        (json!({ "remove": true }), "does not exist"),
    ] {
        environment["name"] = "lab-dev".into();
        repo.github.seed(json!({ "environments": [environment] }));
        assert_eq!(run.review(1).outputs["jobs"], json!([]));
        run.ends(3, "dev/a blocked")
            .says(complaint)
            .says("Settings > Environments");
    }
    assert!(
        repo.github
            .all("environments")
            .iter()
            .all(|it| it["name"] != "lab-dev")
    );
}

#[test]
fn protected_branches_only_is_refused_since_with_a_ruleset_it_admits_every_branch() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "one").push().until_approval();
    let environment = json!({ "name": "lab-dev", "branches": "protected" });
    repo.github
        .seed(json!({ "environments": [environment], "rulesets": [{ "branch": "main" }] }));
    run.approve()
        .apply()
        .ends(3, "dev/a blocked")
        .says("does not admit `main` alone, by name");
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn protection_that_cannot_be_read_blocks_both_the_review_and_the_apply() {
    let repo = Repo::new();
    let refusal =
        json!({ "path": "/environments/", "status": 403, "message": "Resource not accessible" });
    repo.fault(refusal.clone());
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(3, "dev/a blocked")
        .says("`actions: read`");

    let mut run = repo.push().until_approval();
    repo.fault(refusal);
    run.approve()
        .apply()
        .ends(3, "dev/a blocked")
        .says("Cannot confirm the protection of `lab-dev`");
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn a_bypass_a_rejection_and_another_approval_are_not_this_approval() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "one").push().until_approval();
    run.apply()
        .ends(3, "dev/a blocked")
        .says("No reviewer approved `lab-dev`");
    repo.github.seed(json!({ "approvals": [
        { "run_id": run.id, "environment": "lab-dev", "state": "rejected" },
        { "run_id": run.id, "environment": "lab-live" },
        { "run_id": run.id + 1, "environment": "lab-dev" },
    ] }));
    run.apply().ends(3, "dev/a blocked");
    assert_eq!(repo.applied("dev/a"), "");

    run.approve()
        .apply()
        .ends(0, "dev/a applied")
        .says("Approved by `reviewer`");
    assert_eq!(repo.applied("dev/a"), "one");
}

#[test]
fn a_blocking_gate_stops_its_stack_and_no_other() {
    let repo = Repo::new();
    repo.write(
        "policies/no.rego",
        "package no\ndeny contains \"no\" if input.resource_changes[_].name == \"a\"\n",
    );
    repo.holds("dev/a", "one")
        .holds("dev/b", "one")
        .pull(1)
        .play()
        .ends(3, "dev/a blocked, dev/b changes");
    repo.merge(1).play().ends(3, "dev/a blocked, dev/b applied");
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn a_cloud_that_changed_during_the_wait_is_refused_with_the_difference() {
    let repo = Repo::new();
    let file = |name| {
        format!(
            "  {name}: {{filename: {}, content: text}}\n",
            repo.beside(name).display()
        )
    };
    repo.stack("lab/dev/a", &format!("local_file:\n{}", file("old")));
    repo.push().play().ends(0, "dev/a applied");

    let reader = file("new").replace("text", "!ref local_file.old.content_sha256");
    repo.stack(
        "lab/dev/a",
        &format!("local_file:\n{}{reader}", file("old")),
    );
    let mut run = repo.push().until_approval();
    std::fs::remove_file(repo.beside("old")).unwrap();
    run.approve()
        .apply()
        .ends(3, "dev/a blocked")
        .says("no longer the approved one")
        .says("local_file.old");
    assert!(!repo.exists("../old") && !repo.exists("../new"));
}

#[test]
fn a_ticket_that_is_missing_altered_or_another_runs_is_refused() {
    let repo = Repo::new();
    let other = repo.holds("dev/a", "one").push().until_approval();
    let mut run = repo.manual("apply", "").until_approval();
    let path = run.approve().artifact("yiac-ticket-1/ticket-1.json");
    let others = repo.read(other.artifact("yiac-ticket-1/ticket-1.json"));
    for ticket in [
        Some(repo.read(&path).replace("one", "two")),
        Some(others.clone()),
        None,
    ] {
        ticket
            .map_or_else(
                || std::fs::remove_file(&path),
                |ticket| std::fs::write(&path, ticket),
            )
            .unwrap();
        run.log.clear();
        assert_has(
            &run.apply().log,
            "The approved report is missing, or is not the one that was shown",
        );
    }
    run.ends(1, "dev/a failed");

    std::fs::write(&path, others).unwrap();
    run.outputs["jobs"] = other.outputs["jobs"].clone();
    assert_has(
        &run.apply().log,
        "belongs to another commit, run or attempt",
    );
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn a_second_attempt_needs_all_jobs_and_its_own_approval() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "one").push().until_approval();
    run.approve().attempt = 2;
    run.log.clear();
    assert_has(&run.apply().log, "another commit, run or attempt");
    assert_has(&run.log, "Re-run all jobs");
    run.ends(1, "dev/a failed");

    run.attempt = 3;
    let mut run = run.until_approval();
    run.apply()
        .ends(3, "dev/a blocked")
        .says("No reviewer approved");
    assert_eq!(repo.applied("dev/a"), "");
    run.attempt = 4;
    run.play().ends(0, "dev/a applied");
}

#[test]
fn an_old_run_applies_only_what_no_newer_commit_changed() {
    let repo = Repo::new();
    let mut old = repo
        .holds("dev/a", "one")
        .holds("dev/b", "one")
        .holds("dev/c", "one")
        .push()
        .until_approval();
    let mut new = repo
        .holds("dev/a", "two")
        .remove("lab/dev/b")
        .push()
        .until_approval();
    assert_has(
        &new.summary,
        "may hold the apply queue until it is approved, rejected or cancelled: [run 1](",
    );
    new.approve()
        .apply()
        .ends(0, "dev/a applied, dev/b unchanged, dev/c applied");

    old.approve()
        .apply()
        .ends(3, "dev/a blocked, dev/b blocked, dev/c unchanged")
        .says("Superseded");
    old.attempt = 2;
    old.play()
        .ends(0, "")
        .says("superseded by a run of a later commit");
    assert_eq!([repo.applied("dev/a"), repo.applied("dev/b")], ["two", ""]);
}

#[test]
fn the_approver_sees_the_plan_and_how_it_compares_with_the_reviewed_one() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .pull(1)
        .play()
        .ends(0, "dev/a changes");
    let mut run = repo.merge(1).until_approval();
    assert_has(&run.summary, "For approval: 1 to create");
    assert_has(&run.summary, "+ input = \"one\"");
    assert_has(&run.summary, "Same as reviewed in pull request 1.");
    run.ends(1, "dev/a failed");

    repo.holds("dev/a", "two")
        .pull(2)
        .play()
        .ends(0, "dev/a changes");
    repo.git("checkout --quiet main");
    repo.manual("apply", "").play().ends(0, "dev/a applied");
    let run = repo.merge(2).until_approval();
    assert_has(&run.summary, "For approval: 1 to update");
    assert_has(&run.summary, "Differs from pull request 2: ");

    assert_has(
        &repo.holds("dev/a", "three").push().until_approval().summary,
        "Differs from pull request 2: ",
    );
    assert_has(
        &repo.holds("dev/b", "one").push().until_approval().summary,
        "No merged pull request showed this plan",
    );
}

#[test]
fn later_attempts_and_runs_do_not_rewrite_what_a_merge_applied() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .pull(1)
        .play()
        .ends(0, "dev/a changes");
    let mut first = repo.merge(1).until_approval();
    repo.holds("dev/b", "one")
        .pull(2)
        .play()
        .ends(0, "dev/b changes");
    let mut second = repo.merge(2).until_approval();
    first.approve().apply().attempt = 2;
    first.apply().ends(0, "dev/a applied");
    second.ends(1, "dev/a failed, dev/b failed");
    assert_has(&repo.comment(1), "✅ Apply: 1 created");

    repo.manual("apply", "")
        .play()
        .ends(0, "dev/a unchanged, dev/b applied");
    assert_has(&repo.comment(2), "✅ Apply: 1 created");
}

#[test]
fn a_revert_that_merges_during_the_apply_is_not_left_green() {
    let repo = Repo::new();
    let push = format!(
        "git -C {} push --quiet origin HEAD:main",
        repo.root.display()
    );
    let step = format!("provisioner \"local-exec\" {{ command = {} }}", json!(push));
    repo.write(
        "modules/slow/main.tf",
        format!("resource \"terraform_data\" \"this\" {{\n{step}\n}}"),
    );
    repo.stack("lab/dev/a", "slow: {a: {}}");
    let mut run = repo.push().until_approval();
    repo.stack("lab/dev/a", "").commit();
    run.approve()
        .apply()
        .ends(1, "dev/a applied")
        .says("while it was being applied");
}

#[test]
fn an_apply_job_that_got_the_plan_identitys_secret_says_so_when_it_fails() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "!secret TOKEN").push();
    run.set("TOKEN", "present")
        .set("YIAC_ARM_CLIENT_SECRET", "the-plan-secret");
    let mut run = run.until_approval();
    assert!(
        !repo
            .read(run.artifact("yiac-ticket-1/ticket-1.json"))
            .contains("the-plan-secret")
    );
    // Any failure to plan will do in place of a refused sign-in.
    run.set("TOKEN", "")
        .approve()
        .apply()
        .ends(1, "dev/a failed")
        .says("`lab-dev` did not replace it");
    run.set("YIAC_ARM_CLIENT_SECRET", "the-apply-secret")
        .apply()
        .ends(1, "dev/a failed")
        .never_says("did not replace");
}

#[test]
fn the_approver_is_told_that_a_stack_only_waited_in_its_pull_request() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .reads("dev/b", "a")
        .pull(1)
        .play()
        .ends(0, "dev/a changes, dev/b waiting");
    repo.merge(1)
        .play()
        .ends(0, "dev/a applied, dev/b applied")
        .says("Pull request 1 showed this stack as waiting, so this plan is new.");
}
