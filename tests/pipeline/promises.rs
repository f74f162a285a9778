//! The product's main promises, from pull request to apply, through the shipped workflows under act.

use serde_json::{Value, json};
use yiac_test::{Sandbox, Service, project};

use crate::act::{launch, launch_with};
use crate::repo::{Repo, assert_has};

const POLICY: &str = r#"package house

deny contains {"msg": "Trust one repository.", "address": change.address} if {
	some change in input.resource_changes
	contains(change.change.after.assume_role_policy, "repo:acme/*")
}
"#;

fn with_workflow() -> Repo {
    let repo = Repo::new();
    repo.write(
        ".github/workflows/iac.yml",
        repo.read(project().join("workflows/iac.yml")),
    );
    repo
}

fn service(subject: &str, image: &str) -> String {
    format!(
        "\
resource.aws_iam_role:
  deploy:
    name: deploy
    assume_role_policy: !json
      Version: '2012-10-17'
      Statement:
        - Effect: Allow
          Action: sts:AssumeRoleWithWebIdentity
          Principal: {{Federated: 'arn:aws:iam::123456789012:oidc-provider/token.actions.githubusercontent.com'}}
          Condition: {{StringLike: {{'token.actions.githubusercontent.com:sub': '{subject}'}}}}
resource.aws_ecs_task_definition:
  api:
    family: api
    container_definitions: !json
      - {{name: api, memory: 128, image: 'shop:{image}', environment: [{{name: DB, value: !secret TOKEN}}]}}
"
    )
}

#[test]
fn the_comment_shows_a_wider_trust_and_a_new_image_but_no_password() {
    let sandbox = Sandbox::example("walkthrough");
    let secrets =
        "    secrets:\n      stack-secrets: |\n        TOKEN: ${{ toJSON(secrets.TOKEN) }}\n";
    sandbox.write(
        ".github/workflows/iac.yml",
        sandbox.read(project().join("workflows/iac.yml")) + secrets,
    );
    sandbox.write("policies/house.rego", POLICY);
    let (mut repo, aws) = (Repo::of(sandbox), Service::aws());
    repo.sandbox.reach(&aws);
    repo.remove("aws/dev/network").remove("aws/dev/app");
    repo.stack(
        "aws/dev/app",
        &service("repo:acme/shop:environment:dev", "1.4.0"),
    );
    launch_with(&repo, repo.push(), "first-passphrase")
        .exits(0)
        .never_says("passphrase");

    repo.stack("aws/dev/app", &service("repo:acme/*", "9.9.9"));
    launch_with(&repo, repo.pull(1), "second-passphrase")
        .exits(1)
        .never_says("passphrase");
    let comment = repo.comment(1);
    for (sign, text) in [
        ('+', "repo:acme/*"),
        ('-', "shop:1.4.0"),
        ('+', "shop:9.9.9"),
        ('-', "(sensitive, old)"),
    ] {
        assert!(
            comment
                .lines()
                .any(|line| line.starts_with(sign) && line.contains(text)),
            "{text} in {comment}"
        );
    }
    assert_has(
        &comment,
        "`house` on `resource.aws_iam_role.deploy` in `aws/dev/app`: Trust one repository.",
    );
    assert!(!comment.contains("passphrase"), "{comment}");

    repo.stack(
        "aws/dev/app",
        &service("repo:acme/shop:environment:qa", "9.9.9"),
    );
    repo.pull(1);
    launch_with(&repo, repo.merge(1), "second-passphrase")
        .exits(0)
        .never_says("passphrase");
    assert_has(&repo.comment(1), "Apply: 1 updated, 1 replaced");
    assert_has(&repo.comment(1), "Approved by `reviewer`");
    for file in yiac_test::files(&repo.beside("act/artifacts")) {
        assert!(
            !repo.read(&file).contains("passphrase"),
            "{}",
            file.display()
        );
    }
}

#[test]
fn a_fetched_modules_path_and_a_volatile_time_are_approved_and_applied() {
    let library = Sandbox::empty();
    library
        .write(
            "main.tf",
            "resource \"terraform_data\" \"bundle\" { input = \"${path.module}/bundle.zip\" }",
        )
        .commit();
    library.git("tag v1");
    let repo = with_workflow();
    let roots = [
        (
            "bundle",
            format!(
                "module \"fn\" {{ source = \"git::file://{}?ref=v1\" }}",
                library.root.display()
            ),
        ),
        (
            "stamp",
            "resource \"terraform_data\" \"build\" { triggers_replace = plantimestamp() }"
                .to_owned(),
        ),
    ];
    for (name, code) in roots {
        let backend = format!(
            "terraform {{\n  backend \"local\" {{ path = {:?} }}\n}}\n",
            repo.beside(name)
        );
        repo.write(&format!("roots/{name}/main.tf"), backend + &code);
    }
    let volatile = json!([{"resource": "terraform_data.build", "attributes": ["triggers_replace"], "reason": "a stamp", "owner": "web", "expires": "2999-01-01"}]);
    let settings =
        format!("stacks: [{{path: roots/*, environment: lab/dev}}]\nvolatile: {volatile}\n");
    repo.write("config.yaml", repo.read("config.yaml") + &settings);

    launch(&repo, repo.pull(1)).exits(0);
    assert_has(
        &repo.comment(1),
        "Leaves `triggers_replace` of `terraform_data.build` out of the approval",
    );
    launch(&repo, repo.merge(1)).exits(0);
    assert_has(&repo.comment(1), "✅ Apply: 2 created");

    let later = repo.manual("plan", "");
    let report = format!("../act/artifacts/{}/yiac-report/report.json", later.id);
    launch(&repo, later).exits(0);
    let report: Value = serde_json::from_str(&repo.read(report)).unwrap();
    assert_eq!(
        [&report["stacks"][0]["id"], &report["stacks"][0]["status"]],
        ["roots/bundle", "unchanged"]
    );
}

#[test]
fn a_refusal_gives_the_volatile_lines() {
    let repo = with_workflow();
    let slow = "resource \"terraform_data\" \"this\" { input = plantimestamp() }";
    repo.write("modules/stamp/main.tf", slow)
        .stack("lab/dev/app", "stamp: {a: {}}");
    repo.pull(1);
    launch(&repo, repo.merge(1)).exits(1);
    assert_has(
        &repo.comment(1),
        "- {resource: \"lab/dev/app:stamp.a (terraform_data)\", attributes: [\"input\"], reason:",
    );
}
