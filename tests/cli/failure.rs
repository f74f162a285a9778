//! Interrupts, kills, locks, full disks, failed state writes and passing failures.

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use yiac_test::{Outcome, Sandbox, Service, binary};

use crate::{APP, app};

/// Makes `first`, then runs `command` as it makes a second resource.
fn with_command(command: &str) -> Sandbox {
    let repo = app(
        "resource.terraform_data: {first: {}}\nstep: {second: {depends_on: [resource.terraform_data.first]}}",
    );
    let provisioner = format!(
        "provisioner \"local-exec\" {{\n command = {}\n working_dir = path.cwd\n }}",
        json!(command)
    );
    repo.write(
        "modules/step/main.tf",
        format!("resource \"terraform_data\" \"this\" {{\n {provisioner}\n}}\n"),
    );
    repo
}

/// Starts an apply, and waits until it has made the file `running`.
fn start_apply(repo: &Sandbox) -> Child {
    let mut child = repo
        .command(binary())
        .args(["apply", "--yes"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !repo.exists("running") {
        assert!(
            child.try_wait().unwrap().is_none(),
            "{}",
            Outcome::from(child.wait_with_output().unwrap())
        );
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

fn on_s3(repo: &mut Sandbox, aws: &Service) {
    repo.reach(aws);
    repo.write(
        "config.yaml",
        "backend: {type: s3, key: k, bucket: acme-state, region: eu-west-1, use_path_style: true, max_retries: 2}",
    );
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
}

#[test]
fn an_interrupted_apply_keeps_its_state_and_frees_its_lock() {
    let (aws, mut repo) = (Service::aws(), with_command("touch running; sleep 60"));
    on_s3(&mut repo, &aws);
    let child = start_apply(&repo);
    Outcome::of(repo.command(binary()).arg("plan"))
        .exits(1)
        .says("another yiac is using this stack");
    // As GitHub cancels a job, and as an impatient person would.
    for signal in [Signal::INT, Signal::INT, Signal::TERM] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    Outcome::from(child.wait_with_output().unwrap())
        .exits(1)
        .says("stopped part way");
    let state = repo
        .yiac(&format!("run {APP} -- state list"))
        .exits(0)
        .stdout;
    assert_eq!(
        state,
        "terraform_data.first\nmodule.step__second.terraform_data.this\n"
    );
    repo.yiac("unlock").exits(0).says("is not locked");
}

#[test]
fn unlock_shows_holder_and_age_and_refuses_a_young_or_unreadable_lock() {
    let (aws, mut repo) = (Service::aws(), app("resource.terraform_data: {a: {}}"));
    on_s3(&mut repo, &aws);
    let lock = |body: &str| aws.put("/acme-state/k/lab/dev/app/terraform.tfstate.tflock", body);
    let taken = |when: jiff::Timestamp| {
        json!({"ID": "dead-1", "Operation": "OperationTypeApply", "Who": "runner@host", "Created": when}).to_string()
    };
    lock("not a lock");
    repo.yiac("unlock").exits(3);
    lock(&taken(
        jiff::Timestamp::now() - jiff::SignedDuration::from_mins(5),
    ));
    repo.yiac("plan").exits(0);
    repo.yiac("unlock")
        .exits(3)
        .says("lock dead-1, taken by runner@host 5m")
        .says("--older-than");
    repo.yiac("unlock --older-than 1m")
        .exits(0)
        .says("Released lock dead-1");
    repo.yiac("apply --yes").exits(0);
}

#[test]
fn a_passing_failure_is_tried_again_but_not_for_ever() {
    let mut repo = app("resource.terraform_data: {a: {}}");
    let flaky = "if [ \"$2\" = plan ] && echo x >> tries && [ $(wc -l < tries) -le 4 ]; then echo 'Error: connection reset by peer' >&2; exit 1; fi";
    repo.wrap("tofu", flaky);
    repo.yiac("plan").exits(1).says("Run again later");
    repo.yiac("plan").exits(0).says("trying again");
    assert_eq!(repo.read("tries").lines().count(), 5);
}

#[test]
fn a_state_that_cannot_be_written_is_pushed_again_or_kept() {
    let (aws, mut repo) = (
        Service::aws(),
        with_command("touch running; while [ -e running ]; do sleep 0.1; done"),
    );
    on_s3(&mut repo, &aws);
    let child = start_apply(&repo);
    drop(aws);
    std::fs::remove_file(repo.root.join("running")).unwrap();
    let outcome = Outcome::from(child.wait_with_output().unwrap())
        .exits(1)
        .says("saving the state again");
    outcome
        .says("The state could not be saved")
        .says("resource.terraform_data.first is \"")
        .never_says("\"lineage\"");
    let stranded = repo.root.join(".yiac/stacks/lab/dev/app/errored.tfstate");
    assert_eq!(
        stranded.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );

    let aws = Service::aws();
    repo.reach(&aws);
    repo.yiac("apply --yes")
        .exits(3)
        .says(&format!("state push {}", stranded.display()));
    repo.yiac(&format!("run {APP} -- state push errored.tfstate"))
        .exits(0);
    std::fs::remove_file(stranded).unwrap();
    repo.yiac("plan").exits(0).says("Plan: no changes");
}

#[test]
fn a_killed_engine_fails_its_stack_and_never_reads_as_applied() {
    let repo = with_command("test -f killed || { touch killed; kill -KILL $PPID; }");
    repo.yiac("apply --yes")
        .exits(1)
        .says("SIGKILL")
        .says("stopped part way")
        .never_says("applied,");
    repo.yiac("apply --yes").exits(0);
    repo.yiac("plan").exits(0).says("no changes");
}

#[test]
fn a_disk_that_fills_leaves_nothing_half_written_for_the_next_run() {
    let mut repo = app("resource.random_id: {a: {byte_length: 1}}");
    crate::engines::use_packed_mirror(&mut repo);
    // The first limit stops the smallest file, and the second cuts the provider short.
    for (blocks, error) in [(0, "File too large"), (2000, "file too large")] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" plan");
        Outcome::of(repo.command("sh").args(["-c", &script]).arg(binary()))
            .exits(1)
            .says(error);
    }
    repo.yiac("plan").exits(0).says("1 to create");
    let full = std::fs::File::create("/dev/full").unwrap();
    Outcome::of(repo.command(binary()).arg("plan").stdout(full))
        .exits(1)
        .says("No space left");
}
