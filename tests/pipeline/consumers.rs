//! A consumer in a subfolder, and two in one repository.

use serde_json::json;

use crate::act::launch;
use crate::repo::{Repo, assert_has};
use crate::run::Run;

const FOLDER: &str = "teams/web";
const STACK: &str = "teams/web/environments/lab/dev/web/resources.yaml";

fn inside(mut run: Run<'_>) -> Run<'_> {
    run.folder = FOLDER;
    run
}

/// The same event again, for the other consumer's workflow.
fn again<'a>(repo: &'a Repo, run: &Run, reference: &str) -> Run<'a> {
    inside(repo.event(run.event, reference, &run.sha, run.payload.clone()))
}

#[test]
fn each_consumer_has_its_own_comment_labels_artifacts_and_records() {
    let repo = Repo::new();
    repo.write(
        "teams/web/config.yaml",
        "backend: {type: local, key: web}\n",
    );
    repo.write(STACK, "resource.terraform_data: {web: {input: one}}\n");
    let mut top = repo.holds("dev/a", "one").pull(1);
    top.play().ends(0, "dev/a changes");
    let mut web = again(&repo, &top, "refs/pull/1/merge");
    web.play().ends(0, "dev/web changes");
    assert_ne!(top.outputs["artifacts"], web.outputs["artifacts"]);
    assert_eq!(
        repo.github.all("pulls")[0]["labels"],
        json!(["yiac:changes", "yiac:changes teams/web"])
    );

    let mut top = repo.merge(1);
    top.play().ends(0, "dev/a applied");
    again(&repo, &top, "refs/heads/main")
        .play()
        .ends(0, "dev/web applied")
        .says("Same as reviewed in pull request 1");
    let comments = repo.github.all("comments");
    assert_eq!(comments.len(), 2);
    assert_has(
        comments[1]["body"].as_str().unwrap(),
        "the stacks in `teams/web`",
    );

    repo.write(
        STACK,
        "resource.terraform_data: {web: {input: one, triggers_replace: two}}\n",
    );
    let mut top = repo.push();
    top.play().ends(0, "");
    let mut web = again(&repo, &top, "refs/heads/main");
    web.play()
        .ends(0, "dev/web applied")
        .says(&format!("file={STACK},line=1"))
        .never_says("vouches");

    for folder in ["", FOLDER] {
        repo.write(
            &format!("./{folder}/config.yaml"),
            "backend: {type: local}\nunknown: 1\n",
        );
        let mut scan = repo.event("schedule", "refs/heads/main", &repo.push().sha, json!({}));
        scan.folder = folder;
        scan.set("YIAC_MODE", "drift").play().ends(1, "");
    }
    assert_eq!(repo.github.all("issues").len(), 2);
}

#[test]
fn a_folder_that_holds_no_consumer_is_refused() {
    let repo = Repo::new();
    repo.write("teams/web/README.md", "Text\n");
    inside(repo.holds("dev/a", "one").push())
        .play()
        .ends(1, "")
        .says("`teams/web`, which has no config.yaml");
}

#[test]
fn a_caller_from_the_first_release_runs_a_subfolder_through_the_shipped_workflows() {
    let repo = Repo::new();
    let caller = repo.read(yiac_test::project().join("tests/pipeline/fixtures/iac-v0.1.0.yml"));
    repo.write(
        ".github/workflows/iac.yml",
        format!("{caller}      working-directory: ./{FOLDER}/\n"),
    );
    repo.write(
        "teams/web/config.yaml",
        "backend: {type: local, key: web}\n",
    )
    .write(STACK, "nonsense: {web: {}}\n");
    launch(&repo, repo.pull(1)).exits(1);
    assert_has(&repo.comment(1), &format!("/{STACK}#L1"));

    repo.write(STACK, "resource.terraform_data: {web: {input: one}}\n");
    repo.pull(1);
    launch(&repo, repo.merge(1)).exits(0);
    assert_has(&repo.comment(1), "✅ Apply: 1 created");
    launch(&repo, repo.push())
        .exits(0)
        .says("Apply: no stack is affected")
        .never_says("vouches");
}
