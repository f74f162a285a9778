//! The inventory, a candidate's trial, and publishing.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service, project};

use crate::APP;
use crate::compat::{consumer, platform, publish};

const TAG: &str = "v1.1.0-rc.1";
const FILES: &str = "local_file: {a: {content: a}, b: {content: b}}";

fn ago(days: i64) -> String {
    (Timestamp::now() - SignedDuration::from_hours(24 * days + 1))
        .strftime("%FT%TZ")
        .to_string()
}

fn run(id: u64, days: i64, event: &str, conclusion: &str, call: &str) -> Value {
    let called = json!([{ "path": format!("acme/infra/.github/workflows/{call}"), "sha": "0" }]);
    json!({ "id": id, "head_sha": "0", "created_at": ago(days), "event": event, "conclusion": conclusion, "referenced_workflows": called })
}

fn evidence(run: u64, reference: &str, status: &str) -> Value {
    let applies =
        json!([{ "stack": APP, "status": status, "run": run, "platform_ref": reference }]);
    json!({ "sha": "0", "task": "yiac:evidence", "environment": "yiac-records", "payload": { "format": 1, "applies": applies } })
}

/// A platform that has published the candidate, and whose one volunteer is `acme/app`.
fn candidate(reference: &str, id: &str) -> (Sandbox, Service, Service) {
    let mut platform = platform();
    consumer(&platform, "app", reference, id, FILES);
    let (github, git) = publish(&mut platform, &["app"]);
    platform.write(
        "inventory.yaml",
        "consumers: [{repository: acme/app, role: volunteer}, {repository: acme/other}]",
    );
    let release = json!({ "repository": "acme/infra", "tag": TAG, "folder": platform.beside("home"), "created_at": ago(30) });
    github.seed(json!({ "repository": "acme/app", "releases": [release] }));
    (platform, github, git)
}

#[test]
fn the_inventory_shows_refs_and_modules_and_flags_production_off_a_release() {
    let platform = platform();
    consumer(&platform, "steady", "v1.0.0", "lab/prod/app", FILES);
    consumer(&platform, "eager", "main", "lab/prod/app", FILES);
    consumer(
        &platform,
        "lab",
        TAG,
        APP,
        "resource.terraform_data: {a: {}}",
    );
    platform.write(
        "inventory.yaml",
        "consumers: [{folder: ../steady}, {folder: ../eager}, {folder: ../lab}, {folder: ../gone}]",
    );
    insta::assert_snapshot!(platform.yiac("inventory").exits(3).stdout);
    platform
        .edit("inventory.yaml", "{folder: ../eager}, ", "")
        .yiac("inventory")
        .exits(1);
    let found = platform
        .edit("inventory.yaml", ", {folder: ../gone}", "")
        .yiac("inventory --format json")
        .exits(0)
        .json();
    assert_eq!(found["consumers"][0]["modules"], json!({ "local_file": 2 }));
}

#[test]
fn the_inventory_shows_applies_drift_waivers_and_breaches_and_compat_whom_a_floor_breaks() {
    let mut platform = platform();
    consumer(&platform, "app", "v1.0.0", APP, FILES);
    consumer(
        &platform,
        "app",
        "v1.0.0",
        "lab/qa/app",
        "resource.terraform_data: {a: {}}",
    );
    let waiver = |reason, expires| {
        format!(
            "{{policy: stateful, resource: x, reason: {reason}, owner: ops, expires: {expires}}}"
        )
    };
    let (live, expired) = (waiver("needed", "2999-01-01"), waiver("over", "2020-01-01"));
    platform.write(
        "../app/environments/lab/dev/common_vars.yaml",
        format!("gates: {{opa: advisory}}\nwaivers: [{live}, {expired}]"),
    );
    let (github, _git) = publish(&mut platform, &["app"]);
    platform.write("inventory.yaml", "consumers: [{repository: acme/app}]");
    let applies = [
        evidence(1, "v1.0.0", "applied"),
        evidence(2, "v1.0.0", "failed"),
    ];
    let page = "https://github.com/acme/app/issues/3";
    let issue = json!({ "number": 3, "title": "Drift", "body": "", "labels": ["yiac-drift"], "html_url": page });
    github.seed(json!({ "repository": "acme/app", "deployments": applies, "issues": [issue] }));
    platform
        .yiac("--platform . inventory")
        .exits(0)
        .says("lab/dev/app failed (not confirmed)")
        .says("acme/app lab/qa: none found")
        .says(page)
        .says("`stateful` on `x` in lab/dev/app: needed")
        .never_says("over (owner");

    platform.write(
        "config/rules.yaml",
        "floors: {all: {gates: {opa: soft-mandatory}}}",
    );
    let breach = "`gates.opa` is below the platform's floor";
    let outcome = platform.yiac("--platform . inventory").exits(3);
    outcome.says(breach).never_says("Not fully read");
    let outcome = platform
        .yiac("compat --baseline v1.0.0 --candidate .")
        .exits(3);
    outcome
        .says("acme/app lab/dev/app: under the candidate")
        .says(breach);

    github.seed(json!({ "faults": [{ "method": "GET", "path": "/deployments", "status": 403 }] }));
    let outcome = platform.yiac("inventory").exits(1);
    outcome.says("its applies and drift were not read");
}

#[test]
fn a_candidate_is_pinned_once_and_is_ready_only_on_a_week_of_evidence() {
    let (platform, github, _git) = candidate("v1.0.0", APP);
    let release = |flags: &str| {
        platform
            .yiac(&format!("release {TAG} {flags}"))
            .never_says("ghs_")
    };
    let remote = |args: &str| platform.git(&format!("-C ../remotes/acme/app.git {args}"));
    let branch = format!("yiac/pin-{TAG}");
    platform
        .yiac("release v1.1.0-rc.2")
        .exits(2)
        .says("has no release v1.1.0-rc.2");
    release("--dry-run").exits(3).says("no pull request yet");
    assert_eq!(remote("branch"), "* main");

    // A run that stops after its push is finished by the next, even if GitHub's answer is lost.
    github.seed(json!({ "faults": [{ "method": "POST", "path": "/pulls", "status": 403 }] }));
    release("").exits(1).says("answered 403");
    let pushed = remote(&format!("rev-parse {branch}"));
    github.seed(json!({ "faults": [{ "method": "POST", "path": "/pulls", "after": true }] }));
    release("")
        .exits(3)
        .says("just been opened")
        .says("/acme/app/pull/1");
    release("").exits(3).says("is not merged");
    assert_eq!(
        (
            github.all("pulls").len(),
            remote(&format!("rev-parse {branch}"))
        ),
        (1, pushed)
    );
    assert_eq!(
        remote(&format!("grep -c {TAG} {branch}")).replace(&branch, ""),
        ":.github/workflows/iac.yml:1\n:config.yaml:1"
    );
    github.seed(json!({ "pulls": [{ "number": 1, "state": "closed" }] }));
    release("")
        .exits(3)
        .says("is closed, and it is on `v1.0.0`");

    remote(&format!("branch --force main {branch}"));
    let (pipeline, drift) = (format!("pipeline.yml@{TAG}"), format!("drift.yml@{TAG}"));
    let other = run(1, 20, "push", "failure", "pipeline.yml@v1.0.0");
    github.seed(json!({ "runs": [other, run(2, 12, "pull_request", "success", &pipeline)], "deployments": [evidence(1, "v1.0.0", "applied")] }));
    release("--days 0")
        .exits(3)
        .says("no passing run")
        .says("no consumer has applied");
    github.seed(json!({
        "runs": [run(3, 8, "push", "success", &pipeline), run(4, 2, "schedule", "success", &drift)],
        "deployments": [evidence(3, TAG, "applied"), evidence(3, TAG, "applied")],
        "issues": [{ "number": 9, "labels": ["yiac-drift"], "updated_at": ago(15) }],
    }));
    release("--days 10").exits(3).says("2 days to go");
    let found = release("--format json").exits(0).json();
    let counts =
        ["days", "plans", "applies", "drift_runs"].map(|name| found["consumers"][0][name].clone());
    assert_eq!(
        (&found["ready"], json!(counts)),
        (&json!(true), json!([8, 2, 1, 1]))
    );

    // Run 3 passed only when it was run again.
    github.seed(json!({ "runs": [run(5, 1, "pull_request", "failure", &pipeline)], "deployments": [evidence(3, TAG, "failed")] }));
    release("")
        .exits(3)
        .says("is not ready")
        .says("run 3 failed to apply")
        .says("run 5 failed");
    release("--excuse 3,5")
        .exits(0)
        .says("is ready")
        .says("Excused failures");
    github.seed(json!({ "issues": [{ "number": 9 }] }));
    release("--excuse 3,5").exits(3).says("has drifted");
    github.seed(json!({ "faults": [{ "path": "/issues", "status": 403 }] }));
    release("--excuse 3,5").exits(1).says("is not ready");
    assert_eq!(
        (github.all("pulls").len(), github.all("violations")),
        (1, vec![])
    );
}

#[test]
fn production_and_later_refs_get_no_pull_request() {
    for (reference, id, why) in [
        ("v1.0.0", "lab/prod/app", "has production stacks"),
        ("v1.1.0-rc.10", APP, "already on the later"),
    ] {
        let (platform, github, _git) = candidate(reference, id);
        platform.yiac(&format!("release {TAG}")).exits(3).says(why);
        assert!(github.all("pulls").is_empty());
    }
}

#[test]
fn notes_list_what_changed_and_a_tag_must_match_its_version_and_changelog() {
    let platform = platform();
    let tag = |name: &str| {
        platform.commit();
        platform.git(&format!("tag --force {name}"));
        platform.yiac(&format!("release {name} --notes"))
    };
    platform
        .write("modules/local/old/main.tf", "")
        .write("modules/local/quiet/main.tf", "");
    platform.write("Cargo.toml", "[workspace.package]\nversion = \"1.0.1\"\n");
    platform.write(
        "CHANGELOG.md",
        "## v1.0.1\n\n### Steps for consumers\n\nNone.\n",
    );
    tag("v1.0.1").exits(0);
    platform.git("mv modules/local/old modules/local/new");
    platform
        .edit("modules/local/local_file/variables.tf", "0600", "0640")
        .write("modules/local/quiet/README.md", "Words.");
    platform.write("policies/frozen/frozen.rego", "package frozen\n");
    tag(TAG)
        .exits(2)
        .says("the action would not find this release");
    platform.edit("Cargo.toml", "1.0.1", &TAG[1..]);
    tag(TAG)
        .exits(2)
        .says("no `### Steps for consumers` under `## v1.1.0`");
    platform.edit(
        "CHANGELOG.md",
        "## v1.0.1",
        "## v1.1.0\n\n### Steps for consumers\n\n- Rename `old` to `new`.\n\n## v1.0.1",
    );
    tag(TAG).exits(0).says("This is a release candidate");
    platform.edit("Cargo.toml", "-rc.1", "");
    insta::assert_snapshot!(tag("v1.1.0").exits(0).stdout);

    let own = concat!("v", env!("CARGO_PKG_VERSION"));
    for name in ["Cargo.toml", "CHANGELOG.md"] {
        platform.write(name, std::fs::read(project().join(name)).unwrap());
    }
    tag(own).exits(0);
}

#[test]
fn the_action_installs_a_candidate_from_its_own_tag() {
    let (mut platform, github) = (platform(), Service::github());
    let scripts = Outcome::of(
        platform
            .command("cp")
            .arg("-R")
            .arg(project().join("scripts"))
            .arg("."),
    );
    scripts.exits(0);
    platform.write(
        "Cargo.toml",
        format!("[workspace.package]\nversion = \"{}\"\n", &TAG[1..]),
    );
    platform
        .write("Cargo.lock", "")
        .write("blueprints/a", "")
        .write("crates/a", "")
        .write("workflows/a", "");
    let script = |platform: &Sandbox, args: &[&str]| {
        Outcome::of(platform.command("bash").args(args)).exits(0)
    };
    script(&platform, &["scripts/package", "scripts/lint"]);
    platform.write("dist/yiac-another-target.tar.gz", "built elsewhere");
    script(&platform, &["scripts/package", "--sums"]);
    assert_eq!(platform.read("dist/SHA256SUMS").lines().count(), 3);

    github.seed(
        json!({ "releases": [{ "repository": "acme/y-iac", "tag": TAG, "folder": platform.root.join("dist") }] }),
    );
    platform.set("GITHUB_SERVER_URL", &github.url);
    platform.set("GITHUB_OUTPUT", platform.beside("outputs"));
    platform.set("RUNNER_TEMP", platform.beside("home"));
    platform.set("REPOSITORY", "acme/y-iac");
    platform.set("TOKEN", "");
    script(&platform, &["scripts/action/download"])
        .says(&format!("Installed yiac from release {TAG}"));
}

#[test]
fn the_first_candidate_passes_with_a_note_unless_history_is_missing() {
    let platform = platform();
    platform.write(
        "inventory.yaml",
        std::fs::read(project().join("inventory.yaml")).unwrap(),
    );
    platform.git("tag --delete v1.0.0");
    platform.commit();
    platform.git("tag v1.0.0-rc.1");
    platform
        .yiac("compat")
        .exits(0)
        .says("there is no earlier release, and the inventory names no consumer");
    platform.yiac("inventory").exits(0).says("0 consumers");
    consumer(&platform, "app", "main", APP, FILES);
    platform.write("inventory.yaml", "consumers: [{folder: ../app}]");
    assert_eq!(
        platform.yiac("compat --format json").exits(0).json()["notes"],
        json!(["there is no earlier release"])
    );

    platform.git(&format!(
        "clone --quiet --depth=1 file://{} ../shallow",
        platform.root.display()
    ));
    let mut shallow = platform.command(yiac_test::binary());
    Outcome::of(
        shallow
            .arg("compat")
            .current_dir(platform.beside("shallow")),
    )
    .exits(2)
    .says("a shallow clone hides");
    platform.write("inventory.yaml", "").yiac("compat").exits(2);
}

#[test]
fn an_annotated_tag_is_refused_with_the_command_that_replaces_it() {
    let platform = platform();
    platform.write("Cargo.toml", "[workspace.package]\nversion = \"1.0.1\"\n");
    platform.write(
        "CHANGELOG.md",
        "## v1.0.1\n\n### Steps for consumers\n\nNone.\n",
    );
    let fix = format!("tag --force --no-sign v1.0.1 {}", platform.commit());
    platform.git("tag --annotate --message Release v1.0.1");
    platform
        .yiac("release v1.0.1 --notes")
        .exits(2)
        .says("annotated or signed")
        .says(&fix);
    platform.git("config tag.gpgSign true");
    platform.git(&fix);
    platform.yiac("release v1.0.1 --notes").exits(0);
}
