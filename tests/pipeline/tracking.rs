//! No resource is lost, whatever happens to folders, runs and the branch.

use std::fs;

use serde_json::json;

use crate::repo::{Repo, assert_has};

/// With `lab/dev/a` applied.
fn applied() -> Repo {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a applied");
    repo
}

#[test]
fn a_deleted_or_emptied_stack_is_destroyed_after_review() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .holds("dev/b", "one")
        .push()
        .play()
        .ends(0, "dev/a applied, dev/b applied");
    repo.remove("lab/dev/a")
        .stack("lab/dev/b", "# Nothing is left.\n");
    repo.pull(1).play().ends(0, "dev/a changes, dev/b changes");
    assert_has(&repo.comment(1), "Destroys 2 resources");

    repo.merge(1)
        .until_approval()
        .ends(1, "dev/a failed, dev/b failed");
    assert_eq!(repo.applied("dev/a"), "one");
    repo.push().play().ends(0, "dev/a applied, dev/b applied");
    assert_eq!(repo.applied("dev/a") + &repo.applied("dev/b"), "");
    repo.push().play().ends(0, "");
}

#[test]
fn an_old_run_does_not_destroy_a_stack_that_came_back() {
    let repo = applied();
    let mut old = repo.remove("lab").push().until_approval();
    repo.holds("dev/a", "one").push();
    old.approve()
        .apply()
        .ends(3, "dev/a blocked")
        .says("Superseded");
    assert_eq!(repo.applied("dev/a"), "one");
}

#[test]
fn a_renamed_folder_is_refused_until_it_keeps_its_id() {
    let repo = applied();
    repo.git("mv environments/lab/dev/a environments/lab/dev/b");
    repo.pull(1)
        .play()
        .ends(3, "dev/a blocked, dev/b blocked")
        .says("`id: lab/dev/a`");
    repo.merge(1).play().ends(3, "dev/a blocked, dev/b blocked");

    repo.settings("lab/dev/b", "id: lab/dev/a\n");
    repo.pull(2).play().ends(0, "dev/b unchanged");
    repo.merge(2).play().ends(0, "dev/b unchanged");
    assert_eq!([repo.applied("dev/a"), repo.applied("dev/b")], ["one", ""]);
}

#[test]
fn a_new_state_key_is_refused_until_the_state_is_migrated() {
    let repo = applied();
    repo.edit("config.yaml", "key: lab", "key: moved");
    repo.pull(1)
        .play()
        .ends(3, "dev/a blocked")
        .says("`yiac migrate lab/dev/a --from REF`");
    repo.merge(1).play().ends(3, "dev/a blocked");

    repo.yiac("migrate lab/dev/a --from HEAD~").exits(0);
    repo.push().play().ends(0, "dev/a unchanged");
}

#[test]
fn the_last_of_three_merges_applies_what_the_cancelled_ones_did_not() {
    let repo = applied();
    repo.holds("dev/b", "one")
        .pull(1)
        .play()
        .ends(0, "dev/b changes");
    repo.merge(1).until_approval().is("completed");
    repo.holds("dev/a", "two")
        .pull(2)
        .play()
        .ends(0, "dev/a changes");
    repo.merge(2);
    let mut run = repo.holds("dev/c", "one").push();
    let outcome = run
        .play()
        .ends(0, "dev/a applied, dev/b applied, dev/c applied");
    outcome
        .says("Same as reviewed in pull request 1")
        .says("Same as reviewed in pull request 2");
    repo.push().play().ends(0, "");
}

#[test]
fn a_revert_after_a_rejection_plans_the_stack_again() {
    let repo = applied();
    repo.holds("dev/a", "two")
        .push()
        .until_approval()
        .ends(1, "dev/a failed")
        .says("rejected, cancelled or killed");
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a unchanged");
    repo.push().play().ends(0, "");
}

#[test]
fn a_revert_cleans_up_after_an_apply_that_failed_half_way() {
    let repo = applied();
    let failing = |id: &str| {
        let path = format!("environments/lab/{id}/file.yaml");
        repo.write(
            &path,
            format!(
                "local_file:\n  bad: {{filename: {}, content: text}}\n",
                repo.root.display()
            ),
        );
    };
    repo.holds("dev/a", "two").holds("dev/b", "one");
    ["dev/a", "dev/b"].into_iter().for_each(failing);
    let failed = repo.push().play().ends(1, "dev/a failed, dev/b failed");
    failed
        .says("The apply stopped part way")
        .says("1 created, 1 updated; still 2 to create");
    let records = repo.github.all("deployments");
    let applies = records
        .iter()
        .filter_map(|record| record["payload"]["applies"].as_array())
        .flatten();
    let evidence = applies
        .rev()
        .find(|apply| apply["stack"] == "lab/dev/a")
        .unwrap();
    assert_eq!(
        [
            &evidence["made"]["update"],
            &evidence["made"]["create"],
            &evidence["left"]["create"]
        ],
        [1, 0, 1]
    );
    assert_eq!(
        [repo.applied("dev/a"), repo.applied("dev/b")],
        ["two", "one"]
    );

    repo.git("revert --no-edit HEAD");
    repo.push().play().ends(0, "dev/a applied, dev/b applied");
    assert_eq!([repo.applied("dev/a"), repo.applied("dev/b")], ["one", ""]);
}

#[test]
fn with_no_base_or_a_lost_one_every_stack_is_affected_with_the_reason() {
    let repo = Repo::new();
    let mut first = repo.holds("dev/a", "one").holds("dev/b", "one").push();
    first.payload["before"] = json!("0".repeat(40));
    assert_has(&first.play().log, "no complete apply yet");
    first.ends(0, "dev/a applied, dev/b applied");

    repo.git("reset --quiet --soft HEAD~");
    let mut forced = repo.holds("dev/a", "two").push();
    assert_has(
        &forced.play().log,
        &format!("the last applied commit, {:.7}, is no longer", first.sha),
    );
    forced.ends(0, "dev/a applied, dev/b unchanged");
    repo.push().play().ends(0, "");
}

#[test]
fn a_state_that_cannot_be_saved_leaves_the_runner_encrypted() {
    let (repo, identity) = (applied(), age::x25519::Identity::generate());
    repo.settings(
        "lab/dev",
        &format!("recovery_key: {}\n", identity.to_public()),
    );
    let mut run = repo.holds("dev/a", "two").push().until_approval();
    // The engine writes no state until it has written this backup.
    let backup = repo.beside("state/lab/lab/dev/a/terraform.tfstate.backup");
    let _ = fs::remove_file(&backup);
    fs::create_dir(&backup).unwrap();
    run.approve()
        .apply()
        .ends(1, "dev/a failed")
        .says("Take `lab--dev--a.tfstate.age`");
    assert_has(&run.log, "saving the state again");

    let rescued = fs::read(run.artifact("yiac-apply-1-1/lab--dev--a.tfstate.age")).unwrap();
    assert_eq!(yiac_test::files(&run.artifact("yiac-apply-1-1")).len(), 2);
    repo.write("../rescued", age::decrypt(&identity, &rescued).unwrap());
    fs::remove_dir(&backup).unwrap();
    repo.yiac(&format!(
        "run lab/dev/a -- state push {}",
        repo.beside("rescued").display()
    ))
    .exits(0);
    assert_eq!(repo.applied("dev/a"), "two");
}

#[test]
fn a_revert_after_a_killed_apply_never_reads_as_no_changes() {
    let repo = applied();
    // The step kills its own job's `yiac` and engine, which are its two parents, before any state is saved.
    let kill = "engine=$PPID; kill -9 $(ps -o ppid= -p $engine) $engine";
    let step = format!("provisioner \"local-exec\" {{ command = {} }}", json!(kill));
    repo.write(
        "modules/fatal/main.tf",
        format!("resource \"terraform_data\" \"this\" {{\n{step}\n}}"),
    );
    repo.write("environments/lab/dev/a/more.yaml", "fatal: {a: {}}");
    let mut run = repo.push().until_approval();
    // What it cannot tidy up goes with its runner.
    run.set("TMPDIR", repo.beside("job").to_str().unwrap())
        .approve()
        .apply();
    run.ends(1, "dev/a failed").says("cancelled or killed");

    repo.git("rm -r --quiet modules environments/lab/dev/a/more.yaml");
    repo.pull(1)
        .play()
        .ends(0, "dev/a unchanged")
        .never_says("Plan: no changes");
    assert_has(&repo.comment(1), "### ⚠️ Plan: 1 warning");
    let outcome = repo
        .merge(1)
        .play()
        .ends(1, "dev/a unchanged")
        .says("things may have been made");
    outcome
        .says("the lock on local:")
        .says("`yiac unlock lab/dev/a`")
        .says(&format!("/actions/runs/{}", run.id));
    repo.push().play().ends(0, "");
}

#[test]
fn a_deleted_stack_whose_state_is_missing_gets_a_warning() {
    let repo = applied();
    fs::remove_dir_all(repo.beside("state/lab/lab/dev/a")).unwrap();
    repo.remove("lab/dev/a")
        .pull(1)
        .play()
        .ends(0, "dev/a unchanged");
    assert_has(&repo.comment(1), "### ⚠️ Plan: 1 warning");
    repo.merge(1).play().ends(0, "dev/a unchanged");
    assert_has(&repo.comment(1), "### ⚠️ Apply: 1 warning");
    assert_has(&repo.comment(1), "There is no state at");
}
