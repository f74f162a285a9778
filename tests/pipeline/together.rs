//! Stacks that depend on each other, and yet share one approval and one apply job.

use serde_json::json;

use crate::act::launch;
use crate::repo::{Repo, assert_has};

/// Its plan shows `seen` as staying, and its apply then writes the file that `seen` comes from, or fails.
const FICKLE: &str = r#"
variable "word" { type = string }

resource "terraform_data" "this" {
  triggers_replace = var.word
  provisioner "local-exec" { command = "test ${var.word} != fail && printf ${var.word} > FILE" }
}

output "id" { value = terraform_data.this.id }
output "seen" {
  value      = file("FILE")
  depends_on = [terraform_data.this]
}
"#;

/// Makes `lab/ID` a stack that passes on the `base` of the stack `below` it, and has a value of its `own`.
fn layer(repo: &Repo, id: &str, below: Option<&str>, own: &str) {
    let base = below.map_or("fixed".into(), |below| {
        format!("!ref lab/{below}:resource.terraform_data.base.output")
    });
    repo.stack(
        &format!("lab/{id}"),
        &format!("resource.terraform_data:\n  base: {{input: {base}}}\n  own: {{input: {own}}}\n"),
    );
}

/// `app` reads `db`, which reads `net`.
fn edit_layers(repo: &Repo, [net, db, app]: [&str; 3]) {
    layer(repo, "dev/net", None, net);
    layer(repo, "dev/db", Some("dev/net"), db);
    layer(repo, "dev/app", Some("dev/db"), app);
}

const ALL_APPLIED: &str = "dev/app applied, dev/db applied, dev/net applied";

fn three_layers() -> Repo {
    let repo = Repo::new();
    edit_layers(&repo, ["one"; 3]);
    repo.push().play().is_green().ends(0, ALL_APPLIED);
    repo
}

#[track_caller]
fn assert_in_order(log: &str, parts: [&str; 3]) {
    let places = parts.map(|part| log.find(part).expect(part));
    assert!(places.is_sorted(), "{parts:?} are out of order in:\n{log}");
}

#[test]
fn layers_with_no_value_changing_between_them_apply_in_one_job_and_are_destroyed_in_one() {
    let repo = three_layers();
    edit_layers(&repo, ["two"; 3]);
    let mut run = repo.push().until_approval();
    assert_has(&run.summary, "For approval: 3 to update");
    assert_has(
        &run.summary,
        "It comes after `lab/dev/db`, in the same job.",
    );
    run.approve().apply().is_green().ends(0, ALL_APPLIED);
    assert_eq!(run.outputs["replans"], json!([]));
    assert_eq!([run.jobs("plan"), run.jobs("apply")], [["1-1"]; 2]);
    assert_in_order(&run.log, ["net: applying", "db: applying", "app: applying"]);
    assert_eq!(repo.applied("dev/app"), "fixed two");

    edit_layers(&repo, ["three", "two", "three"]);
    let mut run = repo.push();
    run.play()
        .ends(0, "dev/app applied, dev/db unchanged, dev/net applied");
    assert_eq!([run.jobs("plan"), run.jobs("apply")], [["1-1"]; 2]);

    let mut run = repo.remove("lab").push();
    run.play().ends(0, ALL_APPLIED);
    assert_eq!(run.jobs("apply"), ["1-1"]);
    assert_in_order(&run.log, ["app: applying", "db: applying", "net: applying"]);
}

#[test]
fn a_stack_that_is_refused_holds_back_the_rest_of_its_job() {
    let repo = three_layers();
    edit_layers(&repo, ["two"; 3]);
    let mut run = repo.push().until_approval();
    layer(&repo, "dev/db", Some("dev/net"), "newer");
    repo.push();
    run.approve()
        .apply()
        .ends(3, "dev/app waiting, dev/db blocked, dev/net applied")
        .says("Superseded")
        .says("It comes after `lab/dev/db`, which has not applied.");
    assert_eq!(repo.applied("dev/app"), "fixed one");

    // The review refuses this one, so nobody is even asked about the stack that needs it.
    repo.settings("lab/dev/db", "approval: pull-request\n");
    let mut run = repo.push();
    run.play()
        .ends(3, "dev/app waiting, dev/db blocked, dev/net unchanged");
    assert_eq!(run.outputs["jobs"], json!([]));
}

#[test]
fn a_job_that_leaves_no_result_has_failed_for_each_of_its_stacks() {
    let repo = Repo::new();
    layer(&repo, "dev/net", None, "one");
    layer(&repo, "dev/db", Some("dev/net"), "one");
    let mut run = repo.push().until_approval();
    // The second round's plan job dies, which must not use up every other round.
    run.approve().apply().review(2);
    assert_eq!(run.outputs["replans"], json!([]));
    run.ends(1, "dev/db failed, dev/net applied")
        .says("No usable report came from its plan job");
    repo.push()
        .play()
        .ends(0, "dev/db applied, dev/net unchanged");

    layer(&repo, "dev/net", None, "two");
    layer(&repo, "dev/db", Some("dev/net"), "two");
    let mut run = repo.push().until_approval();
    std::fs::remove_dir_all(run.approve().apply().artifact("yiac-apply-1-1")).unwrap();
    run.ends(1, "dev/db failed, dev/net failed");
}

#[test]
fn another_github_environment_or_runner_takes_another_round_unless_it_has_nothing_to_apply() {
    let repo = Repo::new();
    repo.settings("lab/dev/far", "runner: private\n");
    let edit = |own: &str, of_readers: &str| {
        layer(&repo, "dev/net", None, own);
        layer(&repo, "dev/far", Some("dev/net"), of_readers);
        layer(&repo, "live/app", Some("dev/net"), of_readers);
        repo.push()
    };
    let applied = "dev/far applied, dev/net applied, live/app applied";
    edit("one", "one").play().ends(0, applied);

    let mut run = edit("two", "two").until_approval();
    assert_has(&run.summary, "For approval: 1 to update; 2 stacks waiting");
    assert_has(&run.summary, "which applies in another job");
    run.approve().apply().plan(2).play_from(2).ends(0, applied);
    assert_eq!(run.jobs("apply"), ["1-1", "2-1", "2-2"]);

    let mut run = edit("three", "two");
    run.play()
        .ends(0, "dev/far unchanged, dev/net applied, live/app unchanged");
    assert_eq!(run.jobs("ticket"), ["1"]);
}

#[test]
fn a_plan_that_fails_only_because_it_is_early_does_not_fail_the_run() {
    let repo = fickle();
    let made = repo.beside("seen");
    repo.write(
        "modules/fussy/main.tf",
        format!(
            "resource \"terraform_data\" \"this\" {{ input = regex(\"^one\", file({made:?})) }}"
        ),
    );
    repo.stack("lab/dev/net", "fickle: {a: {word: one}}")
        .stack("lab/dev/app", "fussy: {a: {}}")
        .settings("lab/dev/app", "after: [lab/dev/net]\n");
    let mut run = repo.push();
    run.play()
        .is_green()
        .ends(0, "dev/app applied, dev/net applied");
    assert_has(&run.log, "lab/dev/app: failed");
}

fn fickle() -> Repo {
    let repo = Repo::new();
    let file = repo.beside("seen");
    repo.write("../seen", "none").write(
        "modules/fickle/main.tf",
        FICKLE.replace("FILE", file.to_str().unwrap()),
    );
    repo
}

/// `db` reads the value that moves, and `app` reads a steady one from `db`.
fn edit_fickle(repo: &Repo, word: &str) {
    repo.stack("lab/dev/net", &format!("fickle: {{a: {{word: {word}}}}}"));
    layer(repo, "dev/db", None, "!ref net:fickle.a.seen");
    layer(repo, "dev/app", Some("dev/db"), word);
}

#[test]
fn a_value_that_moves_although_its_plan_said_not_costs_its_readers_a_round_and_an_approval() {
    let repo = fickle();
    edit_fickle(&repo, "one");
    repo.push().play().ends(0, ALL_APPLIED);

    edit_fickle(&repo, "two");
    let mut run = repo.push().until_approval();
    assert_eq!(run.outputs["replans"], json!([]));
    run.approve().apply().is_green();
    assert_eq!(
        [repo.applied("dev/db"), repo.applied("dev/app")],
        ["fixed one"; 2]
    );
    run.ends(1, "dev/app waiting, dev/db waiting, dev/net applied")
        .says("ended before its next round, which leaves 2 stacks");
    run.plan(2).play_from(2).ends(0, ALL_APPLIED);
    assert_eq!(run.jobs("apply"), ["1-1", "2-1"]);
    assert_eq!(
        [repo.applied("dev/db"), repo.applied("dev/app")],
        ["fixed two"; 2]
    );

    edit_fickle(&repo, "fail");
    repo.push()
        .play()
        .ends(1, "dev/app waiting, dev/db waiting, dev/net failed");
    assert_eq!(repo.applied("dev/app"), "fixed two");
}

#[test]
fn what_a_data_source_finds_after_an_earlier_apply_is_planned_and_approved_anew() {
    let repo = fickle();
    let edit = |word: &str, own: &str| {
        let net = format!(
            "fickle: {{a: {{word: {word}}}}}\nresource.terraform_data: {{base: {{input: fixed}}}}"
        );
        repo.stack("lab/dev/net", &net);
        layer(&repo, "dev/app", Some("dev/net"), own);
        let lookup = format!(
            "  seen: {{input: !ref data.local_file.seen.content}}\ndata.local_file: {{seen: {{filename: {:?}}}}}\n",
            repo.beside("seen")
        );
        let path = "environments/lab/dev/app/resources.yaml";
        repo.write(path, repo.read(path) + &lookup);
        repo.push()
    };
    let applied = "dev/app applied, dev/net applied";
    edit("one", "one").play().ends(0, applied);

    // It seems unchanged, so no apply job would look at it.
    edit("two", "one").play().ends(0, applied);
    assert_eq!(repo.applied("dev/app"), "fixed one two");

    let mut run = edit("three", "three").until_approval();
    assert!(!run.summary.contains("waiting"), "{}", run.summary);
    run.approve().apply();
    assert_eq!(repo.applied("dev/app"), "fixed one two");
    run.plan(2).play_from(2).is_green().ends(0, applied);
    assert_eq!(repo.applied("dev/app"), "fixed three three");
}

#[test]
fn a_data_source_counts_although_no_apply_has_stored_it() {
    let repo = fickle();
    let edit = |word: &str, lookup: &str| {
        let net = format!(
            "fickle: {{a: {{word: {word}}}}}\nresource.terraform_data: {{base: {{input: fixed}}}}"
        );
        repo.stack("lab/dev/net", &net);
        layer(&repo, "dev/app", Some("dev/net"), "own");
        let path = "environments/lab/dev/app/resources.yaml";
        repo.write(path, repo.read(path) + lookup);
        repo.push()
            .play()
            .ends(0, "dev/app applied, dev/net applied");
    };
    edit("one", "  seen: {input: one}\n");
    // Until `net` applies, the lookup gives what `app` has already.
    let lookup = format!(
        "  seen: {{input: !ref data.local_file.seen.content}}\ndata.local_file: {{seen: {{filename: {:?}}}}}\n",
        repo.beside("seen")
    );
    edit("two", &lookup);
    assert_eq!(repo.applied("dev/app"), "fixed own two");
}

#[test]
fn the_shipped_workflows_run_the_round_that_an_apply_job_asks_for() {
    let repo = fickle();
    repo.write(
        ".github/workflows/iac.yml",
        repo.read(yiac_test::project().join("workflows/iac.yml")),
    );
    edit_fickle(&repo, "one");
    repo.push().play().ends(0, ALL_APPLIED);
    let earlier = repo.github.all("approvals").len();

    edit_fickle(&repo, "two");
    launch(&repo, repo.push()).exits(0);
    assert_eq!(repo.github.all("approvals").len() - earlier, 2);
    assert_eq!(
        [repo.applied("dev/db"), repo.applied("dev/app")],
        ["fixed two"; 2]
    );
}
