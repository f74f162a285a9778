//! How the action gets its binary.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use yiac_test::{Outcome, project};

use crate::repo::{Repo, assert_has};

const CARGO: &str = r#"#!/bin/sh
for target; do :; done
mkdir -p "$target/release"
printf '#!/bin/sh\necho "built with [%s]"\n' "$YIAC_SECRETS" >"$target/release/yiac"
chmod +x "$target/release/yiac"
"#;

/// A runner, with a stand-in `cargo`, and a GitHub where `acme/y-iac` has released a stand-in binary.
fn runner() -> Repo {
    let mut repo = Repo::new();
    for (name, script) in [
        ("bin/cargo", CARGO),
        ("yiac", "#!/bin/sh\necho released $# \"$@\"\n"),
    ] {
        repo.write(name, script);
        fs::set_permissions(repo.root.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    Outcome::of(
        repo.command(project().join("scripts/package"))
            .args(["yiac", "release"]),
    )
    .exits(0);
    let (url, root, path) = (
        repo.github.url.clone(),
        repo.root.clone(),
        repo.env["PATH"].clone(),
    );
    let tag = concat!("v", env!("CARGO_PKG_VERSION"));
    repo.github
        .seed(json!({ "releases": [{ "repository": "acme/y-iac", "tag": tag, "folder": root.join("release") }] }));
    let sandbox = &mut repo.sandbox;
    sandbox.set("PATH", format!("{}/bin:{}", root.display(), path.display()));
    sandbox.set("GITHUB_OUTPUT", root.join("outputs"));
    sandbox.set("RUNNER_TEMP", root);
    sandbox.set("GITHUB_SERVER_URL", &url);
    sandbox.set("GITHUB_API_URL", url);
    sandbox.set("REPOSITORY", "acme/y-iac");
    sandbox.set("TOKEN", "");
    sandbox.set("ARGS", "list * $HOME");
    sandbox.set("YIAC_SECRETS", "hidden");
    repo
}

fn script(repo: &Repo, name: &str) -> Outcome {
    Outcome::of(&mut repo.command(project().join("scripts/action").join(name)))
}

#[test]
fn a_release_is_installed_and_run_with_literal_arguments() {
    let repo = runner();
    script(&repo, "download").exits(0);
    assert_has(&repo.read("outputs"), "found=true");
    script(&repo, "run")
        .exits(0)
        .says("released 3 list * $HOME");
}

#[test]
fn a_private_release_needs_the_token() {
    let mut repo = runner();
    let mut release = repo.github.all("releases").remove(0);
    release["private"] = true.into();
    repo.github.seed(json!({ "releases": [release], "tokens": [{ "token": "reader", "repository": "acme/y-iac" }] }));
    script(&repo, "download").exits(0).says("built from source");
    repo.sandbox.set("TOKEN", "reader");
    script(&repo, "download").exits(0).says("Installed yiac");
}

#[test]
fn a_wrong_checksum_or_a_refusal_is_fatal_and_starts_no_build() {
    let repo = runner();
    repo.fault(json!({ "path": "SHA256SUMS", "status": 403 }));
    script(&repo, "download")
        .exits(1)
        .says("answered 403")
        .never_says("built from source");

    let archive = yiac_test::files(&repo.root.join("release")).pop().unwrap();
    fs::write(&archive, [fs::read(&archive).unwrap(), vec![0]].concat()).unwrap();
    script(&repo, "download")
        .exits(1)
        .says("does not match SHA256SUMS")
        .never_says("built from source");
    assert!(!repo.exists("yiac-action/bin/yiac"));
}

#[test]
fn with_no_asset_for_this_source_it_builds_without_the_jobs_secrets() {
    let repo = runner();
    fs::remove_file(yiac_test::files(&repo.root.join("release")).pop().unwrap()).unwrap();
    script(&repo, "download")
        .exits(0)
        .says("::warning title=No release of yiac::")
        .says("offers no yiac-")
        .says("built from source");
    repo.edit("release/SHA256SUMS", "# source ", "# source 0");
    script(&repo, "download")
        .exits(0)
        .says("This commit differs from release");
    assert!(!repo.read("outputs").contains("found"));

    script(&repo, "build").exits(0);
    script(&repo, "run").exits(0).says("built with []");
}

#[test]
fn a_command_that_can_write_restores_neither_a_binary_nor_the_provider_store() {
    let mut repo = runner();
    for (cache, args, is_cached) in [
        ("true", "ci plan", true),
        ("true", "", true),
        ("false", "ci review", false),
        ("true", "ci apply", false),
        ("true", "--jobs 2\ndestroy --yes", false),
    ] {
        repo.write("outputs", "");
        repo.sandbox.set("CACHE", cache);
        repo.sandbox.set("ARGS", args);
        script(&repo, "download").exits(0);
        assert_eq!(
            repo.read("outputs").contains("cache=true"),
            is_cached,
            "{args}"
        );
    }
    let action = repo.read(project().join("action.yml"));
    let cache_steps: Vec<_> = action
        .split("- name:")
        .filter(|step| step.contains("uses: actions/cache"))
        .collect();
    assert_eq!(cache_steps.len(), 3);
    cache_steps
        .iter()
        .for_each(|step| assert_has(step, "steps.release.outputs.cache == 'true'"));

    repo.write("yiac-cache/providers/left-by-a-plan", "");
    script(&repo, "prepare-cache").exits(0);
    assert!(!repo.exists("yiac-cache/providers"));
}
