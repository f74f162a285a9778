//! The shipped workflows and action under act. `examples/walkthrough` meets the real provider, s3 state and OIDC.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;
use yiac_test::{Outcome, Sandbox, Service, binary, project};

use crate::repo::{Repo, assert_has};
use crate::run::Run;

const REVIEWER: &str = r#"#!/bin/sh
[ -z "$2" ] || curl -sf "$GITHUB_API_URL/_control/seed" \
  -d "{\"approvals\": [{\"run_id\": $GITHUB_RUN_ID, \"environment\": \"$2\"}]}"
"#;

/// Runs the workflow, with a reviewer who approves whatever is asked.
pub fn launch(repo: &Repo, run: Run) -> Outcome {
    launch_with(repo, run, "hidden-text")
}

/// Like `launch`, where the repository's secret TOKEN holds `token`.
pub fn launch_with(repo: &Repo, run: Run, token: &str) -> Outcome {
    repo.write("../reviewer", REVIEWER)
        .write("../event.json", run.payload.to_string());
    // Every job would spend seconds on unpacking the debug build, so the release only points to it.
    let pointer = format!("#!/bin/sh\nexec '{}' \"$@\"\n", binary().display());
    repo.write("../released", pointer);
    for script in ["reviewer", "released"] {
        std::fs::set_permissions(repo.beside(script), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut command = repo.command(project().join("tests/services/act"));
    command.args([
        run.event,
        "--github",
        &repo.github.url,
        "--sha",
        &run.sha,
        "--run-id",
        &run.id.to_string(),
    ]);
    command.args([
        "--state=../act",
        "--remote=../remote.git",
        "--payload=../event.json",
        &format!("--secret=TOKEN={token}"),
    ]);
    Outcome::of(
        command
            .arg("--binary")
            .arg(repo.beside("released"))
            .env("STANDIN_HOOK", repo.beside("reviewer")),
    )
}

/// Runs the workflow, which must pass, and gives its requests to AWS.
#[track_caller]
fn act(repo: &Repo, aws: &Service, run: Run) -> Vec<Value> {
    let before = aws.all("requests").len();
    launch(repo, run).exits(0);
    aws.all("requests").split_off(before)
}

fn roles<'a>(requests: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    let signed = requests.into_iter().filter(|it| it["service"] != "sts");
    let roles = signed.map(|it| {
        it["role_arn"]
            .as_str()
            .and_then(|arn| arn.rsplit('/').next())
            .unwrap_or("none")
    });
    roles.collect::<BTreeSet<_>>().into_iter().collect()
}

fn writes(requests: &[Value]) -> Vec<&Value> {
    requests.iter().filter(|it| it["write"] == true).collect()
}

#[track_caller]
fn assert_applied(requests: &[Value], [first, second]: [&str; 2]) {
    let place = |action| {
        requests
            .iter()
            .position(|it| it["action"] == action && it["status"] == 200)
            .expect(action)
    };
    assert!(place(first) < place(second));
    assert_eq!(roles(writes(requests)), ["iac-apply"]);
}

#[test]
fn a_pull_request_becomes_infrastructure_and_a_later_merge_removes_it() {
    let (mut repo, aws) = (Repo::of(Sandbox::example("walkthrough")), Service::aws());
    repo.sandbox.reach(&aws);

    let planned = act(&repo, &aws, repo.pull(1));
    assert_eq!(
        (roles(&planned), writes(&planned)),
        (vec!["iac-plan"], vec![])
    );
    assert_has(&repo.comment(1), "aws/dev/app</code> | ⏳ waiting");
    assert_has(&repo.comment(1), "10.0.2.0/24");
    assert_has(
        &repo.comment(1),
        "n0[\"aws/dev/app\"]\n  n1[\"aws/dev/network\"]\n  n1 --> n0\n",
    );
    assert_eq!(
        repo.github.all("pulls")[0]["labels"],
        serde_json::json!(["yiac:changes"])
    );
    let mut calls = repo.github.all("requests");
    calls.retain(|it| it["path"].as_str().unwrap().starts_with("/repos/"));
    assert!(calls.len() <= 10, "{calls:#?}");

    repo.edit(
        "environments/aws/dev/network/resources.yaml",
        "10.0.2.0/24",
        "10.0.3.0/24",
    );
    act(&repo, &aws, repo.pull(1));
    assert_has(&repo.comment(1), "10.0.3.0/24");

    assert_applied(
        &act(&repo, &aws, repo.merge(1)),
        ["CreateVpc", "CreateSecurityGroup"],
    );
    assert_has(&repo.comment(1), "✅ Apply:");
    assert!(
        !repo.comment(1).contains("second plan"),
        "{}",
        repo.comment(1)
    );

    let planned = act(&repo, &aws, repo.manual("plan", ""));
    assert_eq!(
        (roles(&planned), writes(&planned)),
        (vec!["iac-plan"], vec![])
    );
    let report = repo.read("../act/artifacts/4/yiac-report/report.json");
    assert_eq!(
        report.matches(r#""status":"unchanged""#).count(),
        2,
        "{report}"
    );

    let waiver = "waivers: [{policy: stateful, resource: 'aws/dev/app:*', reason: r, owner: o, expires: 2999-01-01}]";
    repo.write("config.yaml", repo.read("config.yaml") + waiver);
    let removed = act(&repo, &aws, repo.remove("aws").push());
    assert_applied(&removed, ["DeleteSecurityGroup", "DeleteVpc"]);
    assert!(
        removed
            .iter()
            .any(|it| it["action"] == "DELETE" && it["path"] == "/acme-dev-assets")
    );
    for assumed in aws.all("assumed") {
        let is_apply = assumed["role_arn"]
            .as_str()
            .unwrap()
            .ends_with("/iac-apply");
        assert_eq!(
            assumed["claims"]["sub"] == "repo:acme/infra:environment:aws-dev",
            is_apply,
            "{assumed}"
        );
    }
}

#[test]
fn a_failed_plan_fails_the_run_while_other_stacks_get_their_secrets_and_apply() {
    let repo = Repo::new();
    let secrets = "    secrets:\n      stack-secrets: |\n        TOKEN: ${{ toJSON(secrets.TOKEN) }}\n      IAC_GITHUB_APP_KEY: ${{ secrets.TOKEN }}\n";
    repo.stack("lab/dev/d", "github_team: {a: {}}")
        .settings("lab/dev/d", "github_orgs: {acme: {plan_app_id: 5001}}");
    repo.write(
        ".github/workflows/iac.yml",
        repo.read(project().join("workflows/iac.yml")) + secrets,
    );
    repo.holds("dev/a", "!secret UNSET")
        .holds("dev/b", "!secret TOKEN")
        .reads("dev/c", "b")
        .pull(1);
    launch(&repo, repo.merge(1))
        .exits(1)
        .never_says("hidden-text");
    assert_has(&repo.comment(1), "❌ Apply: 2 stacks failed; 2 created");
    assert_has(&repo.comment(1), "private key is not an RSA key");
    assert_eq!(repo.applied("dev/c"), "hidden-text");
}

#[test]
fn each_kind_of_existing_stack_is_planned_approved_and_applied() {
    let (mut repo, aws) = (Repo::of(Sandbox::example("existing")), Service::aws());
    repo.sandbox.reach(&aws);
    let protect =
        |name| serde_json::json!({ "name": name, "reviewers": ["reviewer"], "branches": ["main"] });
    repo.github
        .seed(serde_json::json!({ "environments": [protect("dev"), protect("qa")] }));
    repo.pull(1);
    assert_eq!(
        roles(writes(&act(&repo, &aws, repo.merge(1)))),
        ["iac-apply"]
    );
    assert_has(&repo.comment(1), "✅ Apply: 6 created");
}

#[test]
fn the_self_test_waits_twice_and_says_what_held() {
    let repo = Repo::new();
    let caller = repo.read(project().join("workflows/self-test.yml"));
    repo.write(
        ".github/workflows/iac.yml",
        caller.replace("${{ secrets.SELF_TEST_SECRET }}", "repository-value"),
    );
    repo.github.seed(serde_json::json!({ "environments": [{ "name": "yiac-self-test", "reviewers": ["reviewer"] }] }));
    repo.push();
    // act has no environment secrets, so that assumption fails, and the run with it.
    let outcome = launch(&repo, repo.manual("", ""))
        .exits(1)
        .says("Seen: the repository's secret");
    outcome
        .says("Seen: 2 approvals by reviewer")
        .says("Seen: acme/y-iac at ffff")
        .says("Seen: 1 reviewer");
}
