//! `yiac doctor`, against the local GitHub and AWS.

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service};

/// Asserts each check's status, and a part of its message or fix.
#[track_caller]
fn finds(outcome: &Outcome, expected: &[(&str, &str, &str)]) {
    let report = outcome.json();
    for (name, status, text) in expected {
        let is_it = |check: &Value| {
            let said = format!("{} {}", check["message"], check["fix"]);
            check["name"] == *name && check["status"] == *status && said.contains(text)
        };
        assert!(
            report["checks"].as_array().unwrap().iter().any(is_it),
            "no {status} `{name}` with {text:?}:\n{outcome}"
        );
    }
}

/// Leaves, of the environments that `init` wrote, only dev.
fn keep_dev(repo: &Sandbox, cloud: &str) {
    for name in ["staging", "prod"] {
        std::fs::remove_dir_all(repo.root.join(format!("environments/{cloud}/{name}"))).unwrap();
    }
}

/// A repository that `init` started, on local state.
fn started() -> Sandbox {
    let repo = Sandbox::empty();
    repo.yiac("init --platform-repo team/platform").exits(0);
    keep_dev(&repo, "local");
    repo.git("init --quiet");
    repo.git("remote add origin https://github.com/acme/infra.git");
    repo
}

#[test]
fn what_cannot_be_checked_is_a_warning_and_only_a_failure_exits_1() {
    let repo = started();
    let outcome = repo
        .settings("local/dev", "use: [hello]\ntflint_enabled: true")
        .yiac("doctor")
        .exits(0);
    let starts: Vec<_> = outcome
        .stdout
        .lines()
        .map(|line| line.split(':').next().unwrap())
        .collect();
    let passed = [
        "yaml",
        "placeholders",
        "workflow",
        "git",
        "engine",
        "tflint",
    ]
    .map(|name| format!("ok       {name}"));
    assert_eq!(
        starts,
        [
            &passed[..],
            &[
                "warning  checksums".into(),
                "warning  state local".into(),
                "warning  environment local-dev".into()
            ]
        ]
        .concat()
    );
    outcome.says("not checked: there is no GitHub token. Set GITHUB_TOKEN");

    repo.yiac("pin main").exits(0);
    repo.yiac("doctor").exits(0).says("is not a release");
    repo.edit("config.yaml", "ref: main", "ref: v1.0.0")
        .settings("local/dev", "wiz_enabled: true\naws_accounts: {dev: {id: 000000000000, region: r, plan_role: plan}}\nuse: [hello]")
        .settings("local/test/app", "aproval: none");
    finds(
        &repo.yiac("doctor --format json").exits(1),
        &[
            ("yaml", "failure", "3 errors"),
            ("settings", "warning", "not checked"),
            ("workflow", "failure", "pins `v1.0.0`"),
            (
                "placeholders",
                "failure",
                "environments/local/dev/common_vars.yaml:2",
            ),
            ("wiz", "failure", "not on PATH"),
            (
                "identities aws_accounts.dev",
                "failure",
                "lacks `apply_role`",
            ),
        ],
    );
    [".github", ".git"]
        .iter()
        .for_each(|dir| std::fs::remove_dir_all(repo.root.join(dir)).unwrap());
    finds(
        &repo.yiac("doctor --format json").exits(1),
        &[
            ("workflow", "failure", "calls team/platform"),
            ("git", "failure", "git init"),
        ],
    );
}

#[test]
fn github_environments_and_production_are_examined() {
    let (github, mut repo) = (Service::github(), started());
    repo.set("GITHUB_API_URL", &github.url);
    repo.set("GITHUB_TOKEN", "ghs_test");
    repo.stack("local/test/app", "")
        .settings("local/test", "approval: pull-request");
    repo.stack("local/prod/app", "");
    let scan = repo.read(".github/workflows/drift.yml");
    repo.edit(".github/workflows/drift.yml", "schedule:", "push:");
    github.seed(json!({ "environments": [
        { "name": "local-test" },
        { "name": "local-prod", "reviewers": ["reviewer"], "branches": ["main"] },
    ] }));
    finds(
        &repo
            .yiac("doctor --format json")
            .exits(1)
            .never_says("re-run"),
        &[
            ("yaml", "failure", "local state is refused in production"),
            ("environment local-dev", "failure", "does not exist"),
            (
                "environment local-test",
                "failure",
                "does not admit `main` alone",
            ),
            ("environment local-prod", "ok", "requires reviewers"),
            ("self-review local-prod", "failure", "Prevent self-review"),
            ("admin bypass local-prod", "failure", "bypass"),
            ("drift schedule", "warning", "scans for drift"),
        ],
    );

    repo.write(".github/workflows/drift.yml", scan);
    github.seed(json!({
        "environments": [
            { "name": "local-dev", "branches": ["main"] },
            { "name": "local-prod", "prevent_self_review": true, "can_admins_bypass": false },
        ],
        "faults": [{ "method": "GET", "path": "/environments/local-test", "status": 403 }],
    }));
    finds(
        &repo.yiac("doctor --format json").exits(1),
        &[
            ("environment local-dev", "failure", "no required reviewers"),
            (
                "environment local-test",
                "warning",
                "not checked: GitHub answered 403",
            ),
            ("self-review local-prod", "ok", ""),
            ("admin bypass local-prod", "ok", ""),
            ("drift schedule", "ok", "drift.yml"),
        ],
    );
    repo.set("GITHUB_TOKEN", "revoked");
    finds(
        &repo.yiac("doctor --format json"),
        &[("environment local-prod", "warning", "not checked")],
    );
    assert_eq!(github.all("violations"), [] as [Value; 0]);
}

#[test]
fn each_backend_is_reached_and_its_versioning_read_without_a_write() {
    let (aws, mut repo) = (Service::aws(), Sandbox::empty());
    repo.reach(&aws);
    aws.put("/kept", "");
    aws.put(
        "/kept?versioning",
        "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>",
    );
    repo.write(".env", "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n").write(
        "config.yaml",
        "backend: {type: s3, key: k, bucket: acme-state, use_path_style: true}\n\
         aws_accounts: {main: {id: 123456789012, region: us-east-1, plan_role: plan, apply_role: apply}}",
    );
    repo.stack("aws/dev/a", "").stack("aws/dev/b", "");
    repo.settings("aws/prod/a", "backend: {bucket: kept}")
        .settings("aws/dev/c", "backend: {bucket: absent}");
    let before = aws.all("requests").len();
    let outcome = repo
        .yiac("doctor --format json")
        .exits(1)
        .never_says("aws/dev/b");
    finds(
        &outcome,
        &[
            ("identities aws_accounts.main", "ok", "plan plans"),
            (
                "isolation aws/prod",
                "warning",
                "apply and plan with aws/dev",
            ),
            ("state isolation aws/prod", "ok", "no other environment"),
            ("state s3://acme-state", "ok", "aws/dev/a"),
            (
                "versioning s3://acme-state",
                "failure",
                "Turn its versioning on",
            ),
            ("versioning s3://kept", "ok", ""),
            ("state s3://absent", "failure", "create it"),
            ("versioning s3://absent", "warning", "not checked"),
        ],
    );
    assert!(
        aws.all("requests")[before..]
            .iter()
            .all(|request| request["write"] == false)
    );
}

fn doctor(repo: &Sandbox) -> Outcome {
    repo.yiac("doctor --format json")
}

#[test]
fn production_that_shares_state_storage_or_a_hub_is_warned_of() {
    let repo = Sandbox::empty();
    let account = |id: &str| {
        format!(
            "{{id: {}, region: r, plan_role: plan, apply_role: apply",
            id.repeat(12)
        )
    };
    let accounts = format!(
        "hub: {}}}, dev: {}, via: hub}}, live: {}, via: hub}}",
        account("1"),
        account("2"),
        account("3")
    );
    repo.write(
        "config.yaml",
        format!("backend: {{type: s3, key: k, bucket: shared}}\naws_accounts: {{{accounts}}}"),
    );
    // Doctor reaches no storage for a stack whose entries have errors.
    repo.stack("aws/dev/a", "unknown: {a: {}}")
        .settings("aws/dev", "default_aws_account: dev");
    repo.stack("aws/prod/a", "unknown: {a: {}}")
        .settings("aws/prod", "default_aws_account: live");
    finds(
        &doctor(&repo),
        &[
            (
                "state isolation aws/prod",
                "warning",
                "it shares s3://shared with aws/dev",
            ),
            (
                "isolation aws/prod",
                "warning",
                "apply and plan with aws/dev",
            ),
        ],
    );
}

#[test]
fn an_apply_identity_is_bound_for_every_release_and_doctor_says_when_it_is_not() {
    const COMMIT: &str = "0123456789012345678901234567890123456789";
    let start = |flags: &str| {
        let repo = Sandbox::empty();
        repo.yiac(&format!(
            "init --repository team/infra --owner-id 7 --repository-id 8 --cloud {flags}"
        ))
        .exits(0);
        // What is left is on local state, so doctor reaches no storage.
        let cloud = flags.split(' ').next().unwrap();
        keep_dev(&repo, cloud);
        repo.settings(
            &format!("{cloud}/dev"),
            "use: {bootstrap: {with: {storage: state}}}",
        );
        repo
    };
    let (aws, gcp, azure) = (
        "binding aws_accounts.dev",
        "binding gcp_projects.dev",
        "binding subscriptions.dev",
    );
    let bootstrap = "blueprints/bootstrap/resources.yaml";

    let repo = start("aws --account 123456789012");
    for (reference, status, text) in [
        ("v9.0.0", "ok", "only the platform's"),
        (COMMIT, "failure", "refuses"),
        ("v9.1.0-rc.1", "ok", ""),
    ] {
        repo.yiac(&format!("pin {reference}")).exits(0);
        finds(&doctor(&repo), &[(aws, status, text)]);
    }
    finds(
        &doctor(repo.edit(bootstrap, "@refs/tags/v*", "@*")),
        &[(aws, "warning", "is not bound")],
    );
    finds(
        &doctor(repo.edit(bootstrap, "job_workflow_ref", "actor")),
        &[(aws, "warning", "is not bound")],
    );
    finds(
        &doctor(repo.edit(bootstrap, "iac-infra-apply", "another")),
        &[(aws, "warning", "not checked")],
    );
    finds(
        &doctor(&start(&format!(
            "aws --account 123456789012 --ref {COMMIT}"
        ))),
        &[(aws, "ok", "")],
    );

    let repo = start("gcp --project shop --ref main");
    let bound = "(!assertion.sub.contains(':environment:') || (assertion.job_workflow_ref.startsWith('team/y-iac/.github/workflows/') \
                 && (assertion.job_workflow_ref.split('@')[1].startsWith('refs/tags/v') \
                 || assertion.job_workflow_ref.split('@')[1] == 'refs/heads/main')))";
    repo.yiac("render gcp/dev/bootstrap").exits(0).says(bound);
    finds(&doctor(&repo), &[(gcp, "ok", "")]);
    repo.yiac("pin v2.0.0").exits(0);
    finds(&doctor(&repo), &[(gcp, "ok", "")]);
    repo.yiac("pin next").exits(0);
    finds(&doctor(&repo), &[(gcp, "warning", "not checked")]);
    finds(
        &doctor(repo.edit(bootstrap, "job_workflow_ref", "actor")),
        &[(gcp, "warning", "is not bound")],
    );

    let repo = start("azure --ref v1.0.0");
    finds(&doctor(&repo), &[(azure, "warning", "is not bound")]);
    let subject = ":environment:azure-dev:job_workflow_ref:team/y-iac/.github/workflows/wave.yml@refs/tags/v1.0.0";
    finds(
        &doctor(repo.edit(bootstrap, ":environment:azure-${yiac.env}", subject)),
        &[(azure, "ok", "")],
    );
    repo.yiac("pin v2.0.0").exits(0);
    finds(&doctor(&repo), &[(azure, "failure", "refuses")]);
}
