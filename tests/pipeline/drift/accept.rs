//! The shipped workflow that opens drift as a pull request, under act.

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service, project};

use crate::act::launch_with;
use crate::repo::{Repo, assert_has};

const ENTRY: &str = "aws_iam_role:\n  task:\n    trusted_services: [ec2.amazonaws.com]\n    description: old # why\n";

#[test]
fn an_app_opens_one_pull_request_with_the_clouds_value() {
    let (sandbox, aws) = (Sandbox::example("walkthrough"), Service::aws());
    let mut repo = Repo::of(sandbox);
    repo.sandbox.reach(&aws);
    let app: Value = serde_json::from_str(&repo.github.get("/_control/app/5003")).unwrap();
    let caller = std::fs::read_to_string(project().join("workflows/accept.yml")).unwrap();
    let caller = caller
        .replace("${{ vars.IAC_ACCEPT_APP_ID }}", &format!("'{}'", app["id"]))
        .replace("secrets.IAC_ACCEPT_APP_KEY", "secrets.TOKEN");
    repo.write(".github/workflows/iac.yml", caller)
        .stack("aws/dev/roles", ENTRY);
    let by_hand = |program: &std::path::Path, arguments: &[&str]| {
        let mut command = repo.command(program);
        let keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, "local"));
        Outcome::of(command.envs(keys).args(arguments)).exits(0)
    };
    by_hand(&yiac_test::binary(), &["apply", "--yes", "aws/dev/roles"]);
    let change = "import boto3; boto3.client('iam', 'eu-west-1').update_role(RoleName='task', Description='ask @admins: #1')";
    by_hand("python".as_ref(), &["-c", change]);
    let sha = repo.push().sha;

    let before = aws.all("requests").len();
    for said in ["Opened ", "has these edits already"] {
        let payload = json!({ "ref": "refs/heads/main", "inputs": { "select": "aws/dev/roles" } });
        let run = repo.event("workflow_dispatch", "refs/heads/main", &sha, payload);
        launch_with(&repo, run, app["private_key"].as_str().unwrap())
            .exits(0)
            .says(said);
    }
    let requests = aws.all("requests").split_off(before);
    assert!(requests.iter().all(|it| it["write"] != true));
    let [pull] = &repo.github.all("pulls")[..] else {
        panic!("{:?}", repo.github.all("pulls"))
    };
    assert_eq!(pull["user"], "iac-accept[bot]");
    assert_has(
        pull["body"].as_str().unwrap(),
        "`\"old\"` -> `\"ask @admins: #1\"`",
    );
    let branch = pull["head_ref"].as_str().unwrap();
    let diff = repo.git(&format!("-C ../remote.git diff --unified=0 main {branch}"));
    let changed = Vec::from_iter(diff.lines().filter(|it| it.get(1..2) == Some(" ")));
    assert_eq!(
        changed,
        [
            "-    description: old # why",
            "+    description: \"ask @admins: #1\" # why"
        ]
    );
}
