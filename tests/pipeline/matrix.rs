//! The plan jobs: how many, on which runners, and what their silence means.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::repo::{Repo, assert_has};

#[test]
fn any_number_of_stacks_fits_in_balanced_batches() {
    let repo = Repo::new();
    let mut run = repo.push();
    run.discover().exits(0);
    assert_eq!(run.outputs["plans"], json!([]));

    for (from, count) in [(0, 64), (64, 256), (256, 257), (257, 2000)] {
        (from..count).for_each(|n| _ = repo.holds(&format!("e{}/s{n}", n % 20), "one"));
        let mut run = repo.push();
        run.discover().exits(0);
        let manifest: Value =
            serde_json::from_str(&repo.read(run.artifact("yiac-manifest/manifest.json"))).unwrap();
        let batches = manifest["batches"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["stacks"].as_array().unwrap());
        let (sizes, stacks): (Vec<_>, BTreeSet<_>) = (
            batches.clone().map(Vec::len).collect(),
            batches.flatten().map(Value::as_str).collect(),
        );
        assert_eq!((stacks.len(), sizes.iter().sum()), (count, count));
        assert!(
            sizes.len() <= if count == 64 { 10 } else { 256 }
                && sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1,
            "{sizes:?}"
        );
        assert_eq!(run.outputs["plans"].as_array().unwrap().len(), sizes.len());
        assert!(run.outputs.to_string().len() < 10_000);
    }
}

#[test]
fn a_large_stack_gets_a_job_of_its_own_and_small_ones_share() {
    let repo = Repo::new();
    let entries: String = (0..400).map(|n| format!("  e{n}: {{}}\n")).collect();
    repo.stack(
        "lab/dev/large",
        &format!("resource.terraform_data:\n{entries}"),
    );
    let mut run = repo.holds("dev/a", "one").holds("dev/b", "one").pull(1);
    run.discover().exits(0);
    let jobs = run.outputs["plans"].as_array().unwrap();
    let names: Vec<_> = jobs.iter().map(|job| &job["name"]).collect();
    assert_eq!(names, ["lab/dev/a and 1 more", "lab/dev/large"]);
}

#[test]
fn jobs_are_named_after_their_stacks_and_run_on_their_runners() {
    let repo = Repo::new();
    repo.settings("lab/dev/b", "runner: private\n");
    let mut run = repo.holds("dev/a", "one").holds("dev/b", "one").push();
    run.set("IAC_RUNNER", "large");
    let mut run = run.until_approval();
    let plans = json!([
        { "key": "1-1", "name": "lab/dev/a", "runner": "large" },
        { "key": "1-2", "name": "lab/dev/b", "runner": "private" },
    ]);
    assert_eq!(run.outputs["plans"], plans);
    let runners: Vec<_> = run.outputs["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|job| &job["runner"])
        .collect();
    assert_eq!(runners, ["large", "private"]);
    run.approve()
        .apply()
        .ends(0, "dev/a applied, dev/b applied");
}

#[test]
fn a_job_that_leaves_no_usable_report_fails_the_check() {
    let repo = Repo::new();
    repo.settings("lab/dev/b", "runner: works-alone\n");
    let mut run = repo.holds("dev/a", "one").holds("dev/b", "one").pull(1);
    run.ends(1, "")
        .says("No report came from the `discover` job");

    let path = run.play().artifact("yiac-plan-1-1/plan-1-1.json");
    let report = repo.read(&path);
    let (of_another_commit, understated) = (
        report.replace(&run.sha, &"0".repeat(40)),
        report.replace("\"changes\",", "\"unchanged\","),
    );
    for report in [&report[..100], &of_another_commit, &understated] {
        std::fs::write(&path, report).unwrap();
        run.ends(1, "dev/a failed, dev/b changes");
    }
    std::fs::remove_file(path).unwrap();
    run.ends(1, "dev/a failed, dev/b changes");
    assert_has(&repo.comment(1), "No usable report came from its plan job");

    run.attempt = 2;
    run.plan(1).ends(0, "dev/a changes, dev/b changes");
    run.attempt = 3;
    run.discover().exits(0);
    run.ends(1, "dev/a failed, dev/b failed");
}

#[test]
fn a_dead_plan_job_holds_up_only_its_own_stack() {
    let repo = Repo::new();
    repo.settings("lab/dev/b", "runner: works-alone\n");
    let mut run = repo.holds("dev/a", "one").holds("dev/b", "one").push();
    run.discover().exits(0);
    run.outputs["plans"].as_array_mut().unwrap().remove(0);
    run.plan(1)
        .review(1)
        .approve()
        .apply()
        .ends(1, "dev/a failed, dev/b applied");
    repo.push().play().ends(0, "dev/a applied, dev/b unchanged");
}
