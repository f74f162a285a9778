//! The scheduled scan, which knows from the records what is merged and not yet applied.

mod accept;

use serde_json::json;

use crate::repo::{Repo, assert_has};

#[test]
fn a_scan_sets_pending_stacks_apart_and_counts_a_dead_job_as_failed() {
    let repo = Repo::new();
    repo.stack(
        "lab/dev/file",
        &format!(
            "local_file: {{a: {{content: x, filename: {}}}}}",
            repo.beside("made").display()
        ),
    );
    repo.holds("dev/gone", "one")
        .holds("dev/same", "one")
        .push()
        .play()
        .ends(0, "dev/file applied, dev/gone applied, dev/same applied");
    std::fs::remove_file(repo.beside("made")).unwrap();
    let sha = repo.remove("lab/dev/gone").push().sha;
    let scan = || {
        let mut run = repo.event("schedule", "refs/heads/main", &sha, json!({}));
        run.set("YIAC_MODE", "drift");
        run
    };
    let records = repo.github.all("deployments").len();
    scan()
        .play()
        .ends(4, "dev/file changes, dev/gone changes, dev/same unchanged");
    let body = repo.github.all("issues")[0]["body"].to_string();
    assert_has(
        &body,
        "Drift: 1 stack drifted; 1 stack pending; 1 stack clean",
    );
    assert_has(&body, "The next apply would destroy 1 resource");

    let mut silent = scan();
    silent.discover().exits(0);
    silent.ends(1, "dev/file failed, dev/gone failed, dev/same failed");
    assert_eq!(
        (
            repo.github.all("issues").len(),
            repo.github.all("deployments").len()
        ),
        (1, records)
    );
    assert_eq!(repo.github.all("issues")[0]["state"], "open");
}

#[test]
fn a_reader_that_is_not_applied_yet_is_pending_and_broken_settings_open_an_issue() {
    let repo = Repo::new();
    let scan = |sha: &str, code, statuses| {
        let mut run = repo.event("schedule", "refs/heads/main", sha, json!({}));
        run.set("YIAC_MODE", "drift");
        run.play().ends(code, statuses);
        repo.github.all("issues")[0]["body"].to_string()
    };
    let config = repo.read("config.yaml");
    repo.write("config.yaml", format!("{config}waivres: []\n"));
    assert_has(&scan(&repo.push().sha, 1, ""), "waivres");

    repo.write("config.yaml", config);
    repo.push();
    repo.holds("dev/a", "one")
        .reads("dev/b", "a")
        .push()
        .play()
        .ends(0, "dev/a applied, dev/b applied");
    let sha = repo.holds("dev/a", "two").push().sha;
    repo.yiac("apply --yes lab/dev/a").exits(0);
    assert_has(
        &scan(&sha, 4, "dev/a unchanged, dev/b changes"),
        "Drift: 1 stack pending; 1 stack clean",
    );
}
