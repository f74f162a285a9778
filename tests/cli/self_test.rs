//! `yiac self-test`, against a GitHub that behaves as assumed and one that does not.

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service, project};

const COMMIT: &str = "0123456789012345678901234567890123456789";
const INNER_WORKFLOW: &str = "acme/y-iac/.github/workflows/self-test-round.yml";

/// The last job of the workflow, with the variables that the workflow gives its last step.
fn job(github: &Service) -> Sandbox {
    let workflow = crate::workflows::load(&project().join(".github/workflows/self-test-round.yml"));
    let job = &workflow["jobs"]["approve"];
    let mut runner = Sandbox::empty();
    for (name, expression) in job["steps"][1]["env"].as_object().unwrap() {
        let value = match expression
            .as_str()
            .unwrap()
            .trim_matches(['$', '{', '}', ' '])
        {
            "github.token" => "ghs_job",
            "inputs.platform" | "job.workflow_repository" => "acme/y-iac",
            "inputs.ref" => "v1.0.0",
            "job.workflow_sha" => COMMIT,
            "secrets.SELF_TEST_SECRET" => "environment-value",
            other => panic!("{other} has no value here"),
        };
        runner.set(name, value);
    }
    let environment = job["environment"].as_str().unwrap();
    runner.set(
        "ACTIONS_ID_TOKEN_REQUEST_URL",
        format!("{}/_oidc?environment={environment}", github.url),
    );
    runner.set("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "ghs_job");
    runner.set("GITHUB_API_URL", &github.url);
    runner.set("GITHUB_REPOSITORY", "acme/infra");
    runner.set("GITHUB_RUN_ID", "7");
    runner.set("GITHUB_REF_NAME", "main");
    runner.set("GITHUB_SHA", COMMIT);
    runner.set("GITHUB_STEP_SUMMARY", runner.root.join("summary.md"));

    let claims = json!({ "job_workflow_sha": COMMIT, "job_workflow_ref": format!("{INNER_WORKFLOW}@refs/tags/v1.0.0") });
    let called =
        json!([{ "path": "acme/y-iac/.github/workflows/self-test.yml@v1.0.0", "sha": COMMIT }]);
    let approval = |id: u32| json!({ "id": id, "run_id": 7, "environment": environment });
    github.seed(json!({
        "tokens": [{ "token": "ghs_job", "permissions": job["permissions"], "claims": claims }],
        "environments": [{ "name": environment, "reviewers": ["reviewer"] }],
        "runs": [{ "id": 7, "head_sha": COMMIT, "referenced_workflows": called }],
        "pushes": [{ "before": "0".repeat(40), "after": COMMIT }],
        "rulesets": [{ "branch": "main" }],
        "approvals": [approval(1), approval(2)],
    }));
    runner
}

fn names(outcome: &Outcome, answer: &str) -> Vec<Value> {
    let all = outcome.json()["assumptions"].as_array().unwrap().clone();
    all.into_iter()
        .filter(|it| it["answer"] == answer)
        .map(|it| it["name"].clone())
        .collect()
}

#[test]
fn each_assumption_is_held_broken_or_not_checked() {
    Sandbox::empty()
        .yiac("self-test")
        .exits(2)
        .says("runs in the Self-test workflow");
    let github = Service::github();
    let mut runner = job(&github);
    runner
        .yiac("self-test")
        .exits(0)
        .says("2 approvals by reviewer")
        .never_says("eyJ");
    assert!(runner.read("summary.md").contains("assumptions held"));

    github.seed(json!({ "approvals": [{ "id": 2, "user": "another" }] }));
    runner.set("YIAC_SELF_TEST_SECRET", "hidden-by-mistake");
    let outcome = runner
        .yiac("self-test --format json")
        .exits(1)
        .never_says("hidden-");
    assert_eq!(
        names(&outcome, "not_checked"),
        ["second approval", "environment secret"]
    );

    let claims = json!({ "job_workflow_sha": COMMIT, "job_workflow_ref": format!("{INNER_WORKFLOW}@{COMMIT}") });
    github.seed(json!({
        "approvals": [{ "id": 2, "remove": true }],
        "tokens": [{ "token": "ghs_job", "claims": claims }],
        "runs": [{ "id": 7, "referenced_workflows": [] }],
        "faults": [{ "path": "/environments/", "status": 403 }, { "path": "/rules/", "status": 403 }],
        "pushes": [{ "before": COMMIT, "after": "1".repeat(40) }],
    }));
    runner.set("YIAC_SELF_TEST_SECRET", "repository-value");
    runner.set("YIAC_WORKFLOW_SHA", "");
    runner.set(
        "ACTIONS_ID_TOKEN_REQUEST_URL",
        format!("{}/_oidc?environment=", github.url),
    );
    assert_eq!(
        names(&runner.yiac("self-test --format json").exits(3), "broken"),
        [
            "second approval",
            "environment secret",
            "own commit",
            "workflow claim",
            "subject",
            "environment rules",
            "branch history",
            "branch rules",
            "called workflows"
        ]
    );

    runner.set("GITHUB_RUN_ATTEMPT", "2");
    assert_eq!(
        names(&runner.yiac("self-test --format json"), "not_checked"),
        ["second approval"]
    );
    assert_eq!(github.all("violations"), [] as [Value; 0]);
}
