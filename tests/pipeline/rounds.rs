//! Stacks that depend on each other, and when reviewers are asked.

use serde_json::json;

use crate::repo::{Repo, assert_has};

#[test]
fn a_reader_waits_for_real_values_and_for_an_approval_of_its_own() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .reads("dev/b", "a")
        .pull(1)
        .play()
        .ends(0, "dev/a changes, dev/b waiting");
    let mut run = repo.merge(1).until_approval();
    run.approve()
        .apply()
        .plan(2)
        .review(2)
        .apply()
        .ends(3, "dev/a applied, dev/b blocked")
        .says("No reviewer approved")
        .says("GitHub has not listed that second approval")
        .says("Start a new run");
    assert_eq!(repo.applied("dev/b"), "");
    repo.push().play().ends(0, "dev/a unchanged, dev/b applied");

    repo.holds("dev/a", "two")
        .pull(2)
        .play()
        .ends(0, "dev/a changes, dev/b waiting")
        .says("may change");
    repo.merge(2).play().ends(0, "dev/a applied, dev/b applied");
    assert_eq!(repo.applied("dev/b"), "two");
}

#[test]
fn a_round_asks_once_for_each_environment_and_never_when_nothing_changes() {
    let repo = Repo::new();
    let mut run = repo
        .holds("dev/a", "one")
        .holds("dev/b", "one")
        .holds("live/a", "one")
        .push()
        .until_approval();
    let asked: Vec<_> = run.outputs["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|job| &job["environment"])
        .collect();
    assert_eq!(asked, ["lab-dev", "lab-live"]);
    run.approve()
        .apply()
        .ends(0, "dev/a applied, dev/b applied, live/a applied");

    repo.settings("lab/live", "gates: {opa: mandatory}\n");
    let mut run = repo.push();
    run.play().ends(0, "live/a unchanged");
    assert_eq!(run.outputs["jobs"], json!([]));
    repo.holds("dev/a", "'one'").push().play().ends(0, "");
}

#[test]
fn the_next_environment_comes_after_dev_and_only_if_dev_applied() {
    let repo = Repo::new();
    repo.settings("lab/live", "after: [lab/dev]\n");
    repo.holds("dev/a", "one")
        .holds("live/a", "one")
        .pull(1)
        .play()
        .ends(0, "dev/a changes, live/a changes");
    let mut run = repo.merge(1).until_approval();
    assert_eq!(run.plan(2).review(2).outputs["jobs"], json!([]));
    run.ends(1, "dev/a failed, live/a waiting")
        .says("It comes after `lab/dev/a`");
    repo.push().play().ends(0, "dev/a applied, live/a applied");
}

#[test]
fn moves_outputs_and_forgetting_are_changes_and_are_applied() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a applied");
    repo.reads("dev/b", "a")
        .push()
        .play()
        .ends(0, "dev/a applied, dev/b applied")
        .says("1 output");

    repo.stack("lab/dev/b", "resource.terraform_data:\n  c: {input: one}\n");
    repo.pull(1).play().ends(0, "dev/a changes, dev/b changes");
    assert_has(&repo.comment(1), "`moved_from: resource.terraform_data.b`");
    repo.stack(
        "lab/dev/b",
        "resource.terraform_data:\n  c: {input: one, moved_from: b}\n",
    );
    repo.push()
        .play()
        .ends(0, "dev/a applied, dev/b applied")
        .says("1 moved");

    repo.stack("lab/dev/b", "forget: [resource.terraform_data.c]\n");
    repo.push()
        .play()
        .ends(0, "dev/b applied")
        .says("1 forgotten");
    assert_eq!(repo.applied("dev/b"), "");
}

#[test]
fn a_reader_in_another_environment_stays_affected_until_it_has_the_new_value() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .holds("live/b", "!ref lab/dev/a:resource.terraform_data.a.output");
    repo.push().play().ends(0, "dev/a applied, live/b applied");
    repo.fault(json!({ "path": "/environments/lab-live", "status": 403 }));
    repo.holds("dev/a", "two")
        .push()
        .play()
        .ends(3, "dev/a applied, live/b blocked");
    repo.push()
        .play()
        .ends(0, "dev/a unchanged, live/b applied");
    assert_eq!(repo.applied("live/b"), "two");
    repo.push().play().ends(0, "");
}

#[test]
fn a_chain_deeper_than_a_run_fails_saying_what_is_left_and_the_next_run_goes_on() {
    let workflow =
        std::fs::read_to_string(yiac_test::project().join(".github/workflows/rounds.yml")).unwrap();
    let rounds = workflow
        .matches("uses: ./.github/workflows/wave.yml")
        .count();
    let repo = Repo::new();
    repo.holds("dev/s10", "one");
    (11..12 + rounds).for_each(|n| _ = repo.reads(&format!("dev/s{n}"), &format!("s{}", n - 1)));
    let statuses = |first: &str, rest: &str| {
        let status =
            |n: usize| format!("dev/s{} {}", 10 + n, if n < rounds { first } else { rest });
        (0..rounds + 2).map(status).collect::<Vec<_>>().join(", ")
    };
    let left = format!(
        "A run has {rounds} rounds, which leaves 2 stacks: `lab/dev/s{}`, `lab/dev/s{}`.",
        10 + rounds,
        11 + rounds
    );
    repo.push()
        .play()
        .ends(1, &statuses("applied", "waiting"))
        .says(&left);

    let mut next = repo.push();
    next.play().ends(0, &statuses("unchanged", "applied"));
    assert_eq!(next.jobs("apply"), ["1-1", "2-1"]);
    assert_eq!(repo.applied(&format!("dev/s{}", 11 + rounds)), "one");
}
