//! Stacks that depend on each other, and stacks that move.

use yiac_test::Sandbox;

use crate::{APP, app};

#[test]
fn readers_wait_apply_in_order_and_are_destroyed_first() {
    let repo = Sandbox::example("local");
    let status = |id: &str| repo.yiac("plan --format json").exits(0).stack(id)["status"].take();
    assert_eq!(status("local/dev/notes"), "waiting");
    let applied = repo.yiac("apply --yes --format json").exits(0).json();
    assert_eq!(applied["stacks"][1]["id"], "local/dev/notes");
    assert!(
        repo.read("out/settings.json").contains(
            repo.read("out/release.txt")
                .trim()
                .trim_start_matches("Released as ")
        )
    );

    let site = "environments/local/dev/site/resources.yaml";
    repo.edit(site, "replicas: 2", "replicas: 3");
    assert_eq!(status("local/dev/notes"), "unchanged");
    repo.edit(site, "length: 2}", "length: 3}");
    assert_eq!(status("local/dev/notes"), "waiting");

    let destroyed = repo.yiac("destroy --yes --format json").exits(0).json();
    assert_eq!(destroyed["stacks"][0]["id"], "local/dev/notes");
    assert!(!repo.exists("out/release.txt") && !repo.exists("out/index.html"));
}

#[test]
fn a_failure_stops_only_what_comes_after_it() {
    let repo = app("local_file: {a: {filename: config.yaml/impossible, content: x}}");
    repo.stack("lab/dev/other", "resource.terraform_data: {a: {}}")
        .stack("lab/qa/app", "resource.terraform_data: {a: {}}");
    let outcome = repo
        .settings("lab/qa", "after: [lab/dev]")
        .yiac("apply --yes --format json")
        .exits(1);
    assert_eq!(
        [APP, "lab/dev/other", "lab/qa/app"].map(|id| outcome.stack(id)["status"].take()),
        ["failed", "applied", "waiting"]
    );
}

#[test]
fn a_cycle_is_named_and_a_long_chain_is_accepted() {
    let repo = Sandbox::local();
    for n in 1..=9 {
        repo.settings(&format!("lab/dev/s{n}"), &format!("after: [s{}]", n - 1));
    }
    repo.settings("lab/dev/s1", "").yiac("validate").exits(0);
    repo.settings("lab/dev/s1", "after: [s2]")
        .yiac("validate")
        .exits(2)
        .says("cycle: lab/dev/s1 needs lab/dev/s2 needs lab/dev/s1");
}

#[test]
fn a_moved_folder_or_key_is_never_planned_against_empty_state() {
    let repo = app("resource.terraform_data: {a: {}}");
    repo.yiac("apply --yes").exits(0);
    std::fs::rename(
        repo.root.join("environments").join(APP),
        repo.root.join("environments/lab/dev/web"),
    )
    .unwrap();
    repo.yiac("apply --yes")
        .exits(3)
        .says("put `id: lab/dev/app` in environments/lab/dev/web/common_vars.yaml");
    repo.settings("lab/dev/web", "id: lab/dev/app")
        .yiac("plan")
        .exits(0)
        .says("Plan: no changes");

    repo.commit();
    repo.edit("config.yaml", "key: lab", "key: elsewhere")
        .yiac("apply --yes")
        .exits(3)
        .says("yiac migrate lab/dev/web");
    repo.yiac("destroy --yes")
        .exits(3)
        .says("yiac migrate lab/dev/web");
    repo.yiac("migrate lab/dev/web")
        .exits(0)
        .says("Copied the state");
    repo.yiac("plan").exits(0).says("Plan: no changes");

    // The old copy is now stale, so going back needs a migration too.
    repo.stack("lab/dev/web", "resource.terraform_data: {a: {}, b: {}}")
        .yiac("apply --yes")
        .exits(0);
    repo.edit("config.yaml", "key: elsewhere", "key: lab")
        .yiac("plan")
        .exits(3)
        .says("yiac migrate");
}

#[test]
fn a_reader_that_waits_still_shows_what_it_destroys_and_what_blocks_it() {
    let reader =
        "resource.terraform_data:\n  a: {input: !ref up:resource.terraform_data.a.output}\n";
    let repo = app(&format!("{reader}  old: {{}}"));
    repo.stack("lab/dev/up", "resource.terraform_data: {a: {input: one}}")
        .yiac("apply --yes")
        .exits(0);
    repo.stack("lab/dev/up", "resource.terraform_data: {a: {input: two}}")
        .stack(APP, reader);
    let comment = repo
        .yiac("plan --format markdown")
        .exits(0)
        .says("waiting | 1 to delete, going by present values");
    comment.says("**delete** `resource.terraform_data.old`");
    repo.write(
        "policies/no.rego",
        "package no\ndeny contains \"no\" if input.resource_changes[_].name == \"old\"",
    );
    assert_eq!(
        repo.yiac("plan --format json")
            .exits(3)
            .says("change it first")
            .stack(APP)["status"],
        "blocked"
    );
    repo.stack(APP, &reader.replace("input:", "triggers_replace:"));
    repo.yiac("plan --format markdown")
        .says("going by the present values of `lab/dev/up`");
}
