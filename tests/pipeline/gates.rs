//! The base's gates in the pipeline, and waivers for a stack that is gone.

use crate::repo::{Repo, assert_has};

#[test]
fn a_pull_request_that_lowers_the_gate_it_violates_is_judged_by_the_bases_level() {
    let repo = Repo::new();
    repo.write("policies/no.rego", "package no\ndeny contains \"terraform_data.a is wrong\" if input.resource_changes[_].change.after.input == \"two\"\n");
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a applied");
    repo.settings("lab/dev", "gates: {opa: advisory}\n");
    let mut run = repo.holds("dev/a", "two").pull(1);
    run.play().ends(3, "dev/a blocked");
    assert_has(
        &repo.comment(1),
        "**This change loosens or alters its gates**\n> - Lowers `opa` from soft-mandatory to advisory",
    );
    assert_has(
        &repo.read(run.artifact("yiac-report/report.sarif")),
        "\"ruleId\":\"no\"",
    );
    repo.merge(1).play().ends(3, "dev/a blocked");
    assert_eq!(repo.applied("dev/a"), "one");
}

#[test]
fn a_deleted_stack_takes_its_waiver_from_the_environment() {
    let repo = Repo::new();
    repo.write(
        "modules/vault/main.tf",
        "resource \"terraform_data\" \"this\" {}",
    )
    .write("modules/vault/module.yaml", "stateful: true");
    repo.stack("lab/dev/a", "vault: {a: {}}");
    repo.push().play().ends(0, "dev/a applied");
    repo.remove("lab/dev/a")
        .pull(1)
        .play()
        .ends(3, "dev/a blocked");
    repo.settings(
        "lab/dev",
        "waivers: [{policy: stateful, resource: 'lab/dev/a:*', reason: retired, owner: o, expires: 2999-01-01}]",
    );
    repo.pull(1).play().ends(0, "dev/a changes");
    assert_has(&repo.comment(1), "Waives `stateful`");
    repo.merge(1).play().ends(0, "dev/a applied");
}

/// The digest holds a secret by its path alone, so only the gates can notice that it changed during the wait.
#[test]
fn the_apply_job_judges_a_secrets_present_value() {
    let repo = Repo::new();
    let rule = "deny_weak contains \"weak\" if startswith(input.resource_changes[_].change.after.input, \"weak\")";
    repo.write(
        "policies/strength.rego",
        format!("package strength\n{rule}\n"),
    );
    let mut run = repo.holds("dev/a", "!secret TOKEN").push();
    run.set("YIAC_SECRETS", "TOKEN: \"strong-and-hidden\"");
    let mut run = run.until_approval();
    run.approve()
        .set("YIAC_SECRETS", "TOKEN: \"weak-but-hidden\"")
        .apply();
    run.ends(3, "dev/a blocked").says("`deny_weak` objects");
    assert_eq!(repo.applied("dev/a"), "");
    assert!(!run.log.contains("-hidden"), "{}", run.log);
}
