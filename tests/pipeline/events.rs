//! What each kind of event plans, and which may apply.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use yiac_test::project;

use crate::repo::{Repo, assert_has};

#[test]
fn a_pull_request_plans_only_its_own_stacks_when_main_is_ahead() {
    let repo = Repo::new();
    repo.holds("dev/a", "one").holds("dev/b", "one").push();
    let mut run = repo.holds("dev/a", "two").pull(1);
    repo.git("checkout --quiet main");
    repo.holds("dev/b", "two").push();
    run.is_shallow = true;
    run.play().ends(0, "dev/a changes");

    repo.git("checkout --quiet change-1");
    repo.pull(1).play().ends(0, "dev/a changes");
}

#[test]
fn a_change_to_what_a_module_reads_affects_the_stacks_that_use_it() {
    let repo = Repo::new();
    repo.write(
        "modules/note/main.tf",
        "module \"inner\" {\n  source = \"./inner\"\n}\n",
    );
    repo.write(
        "modules/note/variables.tf",
        "variable \"name\" {\n  type = string\n}\n",
    );
    repo.write(
        "modules/note/inner/main.tf",
        "resource \"terraform_data\" \"this\" {\n  input = file(\"${path.module}/text\")\n}\n",
    );
    repo.write("modules/note/inner/text", "one")
        .stack("lab/dev/a", "note:\n  main: {}\n");
    repo.holds("dev/b", "one")
        .push()
        .play()
        .ends(0, "dev/a applied, dev/b applied");
    repo.write("modules/note/inner/text", "two");
    repo.push().play().ends(0, "dev/a applied");
    repo.git("rm --quiet modules/note/inner/text");
    repo.pull(1).play().ends(1, "dev/a failed");
}

#[test]
fn a_merge_queue_and_another_branch_are_planned_and_never_applied() {
    let repo = Repo::new();
    let base = repo.holds("dev/a", "one").push().sha;
    let sha = repo.holds("dev/b", "one").commit();
    let queue = "refs/heads/gh-readonly-queue/main/pr-1";
    repo.git(&format!("push --quiet origin HEAD:{queue}"));
    for (event, payload) in [
        (
            "merge_group",
            json!({ "merge_group": { "base_sha": base } }),
        ),
        ("push", json!({})),
    ] {
        let mut run = repo.event(event, queue, &sha, payload);
        run.play().ends(0, "dev/b changes");
        assert_has(&run.summary, "Plan: 1 to create");
    }
    assert_eq!(repo.github.all("requests"), [] as [serde_json::Value; 0]);
}

#[test]
fn other_events_are_refused() {
    let repo = Repo::new();
    let sha = repo.holds("dev/a", "one").push().sha;
    let mut run = repo.event("pull_request_target", "refs/heads/main", &sha, json!({}));
    run.play()
        .ends(1, "")
        .says("does not run on `pull_request_target`");
}

#[test]
fn a_manual_run_takes_a_selector_and_leaves_the_rest_for_later() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .holds("dev/b", "one")
        .holds("live/a", "one")
        .push();
    repo.manual("plan", "lab/*/a")
        .play()
        .ends(0, "dev/a changes, live/a changes");
    repo.manual("apply", "lab/dve")
        .play()
        .ends(1, "")
        .says("no stack matches `lab/dve`");
    repo.manual("apply", "lab/dev/a lab/live")
        .play()
        .ends(0, "dev/a applied, live/a applied");
    repo.push()
        .play()
        .ends(0, "dev/a unchanged, dev/b applied, live/a unchanged");

    repo.holds("dev/a", "two").pull(1);
    repo.manual("apply", "")
        .play()
        .ends(1, "")
        .says("Only the default branch applies");
    repo.manual("plan", "lab/dev")
        .play()
        .ends(1, "")
        .says("the plan identity trusts only pull requests and the default");
}

#[test]
fn a_fork_and_dependabot_get_validation_and_a_reason_but_no_green_plan() {
    let repo = Repo::new();
    let (mut fork, mut dependabot) = (repo.holds("dev/a", "one").pull(1), repo.pull(1));
    fork.payload["pull_request"]["head"]["repo"]["full_name"] = "other/infra".into();
    dependabot.set("GITHUB_ACTOR", "dependabot[bot]");
    for (run, origin) in [(&mut fork, "a fork"), (&mut dependabot, "Dependabot")] {
        run.play().ends(1, "");
        assert_eq!(run.outputs["plans"], json!([]));
        assert_has(
            &run.summary,
            &format!("nothing was planned: GitHub gives a pull request from {origin} no"),
        );
        assert_has(&run.summary, "`lab/dev/a` is affected");
    }

    repo.stack("lab/dev/a", "local_file:\n  note: {contnet: text}\n");
    let mut run = repo.pull(1);
    run.payload = fork.payload.clone();
    run.play()
        .ends(1, "")
        .says("contnet")
        .never_says("The YAML is valid");
    assert_eq!(repo.github.all("requests"), [] as [serde_json::Value; 0]);
}

#[test]
fn git_failing_to_tell_ancestry_is_an_error() {
    let repo = Repo::new();
    let path = repo
        .command("sh")
        .args(["-c", "printf %s \"$PATH\""])
        .output()
        .unwrap()
        .stdout;
    let path = String::from_utf8(path).unwrap();
    let script = format!(
        "#!/bin/sh\n[ \"$1\" = merge-base ] && echo 'fatal: out of memory' >&2 && exit 128\nPATH='{path}' exec git \"$@\"\n"
    );
    repo.write("../broken/git", script);
    std::fs::set_permissions(repo.beside("broken/git"), PermissionsExt::from_mode(0o755)).unwrap();
    for mut run in [
        repo.holds("dev/a", "one").push(),
        repo.holds("dev/a", "two").pull(1),
    ] {
        run.set(
            "PATH",
            &format!("{}:{path}", repo.beside("broken").display()),
        );
        run.play()
            .ends(1, "")
            .says("git merge-base failed: fatal: out of memory")
            .never_says("superseded");
    }
}

#[test]
fn every_job_has_a_time_limit_that_the_caller_sets() {
    for name in ["pipeline", "plan", "wave", "drift"] {
        let text = std::fs::read_to_string(project().join(format!(".github/workflows/{name}.yml")))
            .unwrap();
        let limits = text.matches("\n    timeout-minutes: ${{ inputs.").count();
        assert_eq!(
            (name, limits),
            (name, text.matches("\n    runs-on: ").count())
        );
    }
}
