//! Records, artifacts and comments that someone else wrote, and records that have lost their proof.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yiac_test::project;

use crate::repo::{Repo, assert_has};

/// With `lab/dev/a` and `lab/dev/b` applied.
fn applied() -> Repo {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .holds("dev/b", "one")
        .push()
        .play()
        .ends(0, "dev/a applied, dev/b applied");
    repo
}

fn started(run: u64, commit: &str, stack: &str) -> Value {
    json!({ "format": 2, "kind": "started", "run": run, "commit": commit, "environment": "lab/dev", "stacks": [stack] })
}

/// Stores a record, and its true proof in an artifact of the run that it names.
pub fn forge_with_proof(repo: &Repo, mut payload: Value) -> u64 {
    payload.sort_all_objects();
    let id = repo.forge(payload.clone());
    let proofs = json!([format!(
        "{:x}",
        Sha256::digest(json!([id, payload]).to_string())
    )])
    .to_string();
    let artifact = json!({ "run_id": payload["run"], "name": format!("proof-yiac-{id}"), "files": { "proof.json": proofs } });
    repo.github.seed(json!({ "artifacts": [artifact] }));
    id
}

#[test]
fn a_commit_in_the_middle_of_a_merge_is_never_loaded() {
    let repo = Repo::new();
    repo.holds("dev/a", "one")
        .push()
        .play()
        .ends(0, "dev/a applied");
    repo.git("checkout --quiet -b change-1");
    repo.holds("dev/rogue", "theirs")
        .settings("lab/dev/rogue", "approval: none");
    repo.yiac("apply --yes lab/dev/rogue").exits(0);
    let middle = repo.commit();
    repo.remove("lab/dev/rogue").pull(1);
    let mut run = repo.rebase(1);

    // A tag called `main` starts the workflow of that commit, in a run that looks like one of the default branch.
    repo.github
        .seed(json!({ "runs": [{ "id": 50, "head_sha": middle }] }));
    forge_with_proof(&repo, started(50, &middle, "lab/dev/rogue"));
    run.play()
        .ends(1, "dev/a unchanged")
        .says("`lab/dev/rogue` has vanished")
        .says("destroys nothing");
    repo.manual("apply", "lab/dev/rogue")
        .play()
        .ends(0, "")
        .says("no longer tracked");
    assert_eq!(repo.applied("dev/rogue"), "theirs");
}

#[test]
fn a_false_complete_record_neither_empties_a_merge_nor_loses_its_deleted_stack() {
    let repo = applied();
    let genuine = repo.github.all("deployments").pop().unwrap()["payload"].clone();
    let mut run = repo.holds("dev/a", "two").remove("lab/dev/b").push();
    repo.git("push --quiet origin HEAD:refs/tags/abc1234");
    let claim = |run: u64, commit: &str| {
        let base = json!({ "commit": commit, "platform": genuine["bases"]["lab/dev"]["platform"] });
        let mut record = genuine.clone();
        (record["run"], record["commit"], record["bases"]["lab/dev"]) =
            (run.into(), commit.into(), base);
        record
    };
    for commit in ["HEAD", &run.sha[..7], "abc1234"] {
        forge_with_proof(&repo, claim(1, commit));
    }
    // Neither a real run's name is enough, nor a proof in a run of another branch, workflow or event.
    repo.forge(claim(1, &run.sha));
    repo.forge(claim(run.id, &run.sha));
    for (id, field, value) in [
        (51, "head_branch", json!("theirs")),
        (52, "workflow_id", json!(9)),
        (53, "event", json!("pull_request")),
    ] {
        repo.github
            .seed(json!({ "runs": [{ "id": id, "head_sha": run.sha, field: value }] }));
        forge_with_proof(&repo, claim(id, &run.sha));
    }
    run.play()
        .ends(0, "dev/a applied, dev/b applied")
        .says("no run of this pipeline vouches");
    assert_eq!([repo.applied("dev/a"), repo.applied("dev/b")], ["two", ""]);

    // Nor does a copy of a true record take the base back, where a revert would look like no change.
    repo.forge(genuine);
    repo.holds("dev/a", "one")
        .holds("dev/b", "one")
        .push()
        .play()
        .ends(0, "dev/a applied, dev/b applied");
}

#[test]
fn a_later_format_stops_a_run_only_if_our_own_run_wrote_it() {
    let repo = Repo::new();
    let mut first = repo.holds("dev/a", "one").push();
    first.play().ends(0, "dev/a applied");
    let ids = [2, 3].map(|format| {
        repo.forge(json!({ "format": format, "run": first.id, "commit": first.sha }))
    });
    repo.holds("dev/a", "two")
        .push()
        .play()
        .ends(0, "dev/a applied")
        .says(&format!("deployment {}, deployment {}", ids[1], ids[0]));

    forge_with_proof(
        &repo,
        json!({ "format": 3, "run": first.id, "commit": first.sha }),
    );
    repo.push()
        .play()
        .ends(1, "")
        .says("A newer platform wrote this repository's records");
}

#[test]
fn records_of_format_1_name_a_vanished_stack_until_a_person_confirms_it() {
    let repo = Repo::new();
    let commit = repo.holds("dev/a", "one").holds("dev/b", "one").push().sha;
    repo.yiac("apply --yes").exits(0);
    let fixture = repo
        .read(project().join("tests/pipeline/fixtures/records-format-1.json"))
        .replace("COMMIT", &commit);
    serde_json::from_str::<Vec<Value>>(&fixture)
        .unwrap()
        .into_iter()
        .for_each(|record| _ = repo.forge(record));

    let mut run = repo.remove("lab/dev/b").holds("dev/a", "two").push();
    run.play()
        .ends(1, "dev/a applied")
        .says("`select: lab/dev/b`")
        .says(&format!("as it was at {commit:.7}"));
    repo.push()
        .play()
        .ends(1, "")
        .says("`lab/dev/b` has vanished");
    repo.manual("apply", "lab/dev")
        .play()
        .ends(1, "dev/a unchanged")
        .says("`lab/dev/b` has vanished");
    repo.manual("apply", "lab/dev/b")
        .until_approval()
        .ends(1, "dev/b failed");
    assert_eq!(repo.applied("dev/b"), "one");

    repo.manual("apply", "lab/dev/b")
        .play()
        .ends(0, "dev/b applied");
    assert_eq!(repo.applied("dev/b"), "");
    repo.push().play().ends(0, "dev/a unchanged");
}

#[test]
fn once_every_proof_has_expired_a_false_record_hides_no_deletion_and_no_moved_state() {
    let repo = applied();
    repo.expire();
    repo.remove("lab/dev/b")
        .edit("config.yaml", "key: lab", "key: moved");
    let mut run = repo.push();
    let bases = json!({ "lab/dev": { "commit": run.sha, "platform": "" } });
    repo.forge(json!({ "format": 1, "kind": "complete", "bases": bases, "seen": u32::MAX, "open": [], "closed": [] }));
    run.play()
        .ends(1, "dev/a blocked")
        .says("`lab/dev/b` has vanished")
        .says("yiac migrate");
    repo.push()
        .play()
        .ends(1, "dev/a blocked")
        .says("`lab/dev/b` has vanished");
}

#[test]
fn a_rerun_that_drops_its_own_proofs_plans_no_more_than_before() {
    let repo = applied();
    let mut run = repo.holds("dev/a", "two").push().until_approval();
    run.ends(1, "dev/a failed");
    run.rerun()
        .play()
        .ends(0, "dev/a applied")
        .never_says("vouches");
    repo.push().play().ends(0, "");
}

#[test]
fn a_base_is_confirmed_behind_many_pushes() {
    let repo = applied();
    let commit = repo.push().sha;
    repo.github
        .seed(json!({ "pushes": vec![json!({ "before": commit, "after": commit }); 150] }));
    repo.push().play().ends(0, "");
}

#[test]
fn a_manifest_that_a_plan_job_replaced_is_noticed() {
    let repo = Repo::new();
    let replace = |run: &crate::run::Run, from: &str, to: &str| {
        let path = run.artifact("yiac-manifest/manifest.json");
        assert_has(&repo.read(&path), from);
        std::fs::write(&path, repo.read(&path).replace(from, to)).unwrap();
    };
    let mut run = repo.holds("dev/a", "one").pull(1);
    replace(
        run.play(),
        "\"affected_stacks\":[",
        "\"affected_stacks\":[],\"unused\":[",
    );
    run.ends(1, "");
    assert_has(&repo.comment(1), "another job of this run replaced it");

    let mut run = repo.merge(1).until_approval();
    replace(&run, "\"reviewers\"", "\"none\"");
    run.apply()
        .ends(1, "")
        .says("another job of this run replaced it");
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn a_comment_whose_marker_names_a_false_newer_run_is_rewritten() {
    let repo = Repo::new();
    let mut run = repo.holds("dev/a", "one").pull(1);
    run.play().ends(0, "dev/a changes");
    repo.github.seed(json!({ "runs": [
        { "id": 60, "head_sha": run.sha },
        { "id": 61, "head_sha": run.sha, "event": "pull_request", "head_branch": "another" },
        { "id": 62, "head_sha": run.sha, "event": "pull_request", "head_branch": "change-1", "workflow_id": 9 },
    ] }));
    for claim in ["99999999999.1", "1.99", "60.1", "61.1", "62.1"] {
        let edit = json!({ "id": repo.github.all("comments")[0]["id"], "body": format!("<!-- yiac run={claim} -->\nno changes") });
        repo.github.seed(json!({ "comments": [edit] }));
        run.ends(0, "dev/a changes");
        assert_has(&repo.comment(1), "1 to create");
    }
}
