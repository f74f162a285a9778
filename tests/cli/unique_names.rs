//! Two stacks that give one name, where the cloud makes names unique.

use yiac_test::Sandbox;

use crate::guid;

const ROLE: &str = "trusted_services: [ec2.amazonaws.com]";

fn consumer() -> Sandbox {
    let repo = Sandbox::empty();
    let config = format!(
        "backend: {{type: local, key: lab}}
aws_accounts:
  main: {{id: 123456789012, region: eu-west-1}}
  far: {{id: 123456789012, region: us-east-1}}
  other: {{id: 210987654321, region: eu-west-1}}
default_aws_account: main
subscriptions: {{main: {{id: {}}}}}
gcp_projects: {{main: {{id: acme-main}}}}",
        guid("a")
    );
    repo.write("config.yaml", config);
    let groups = "azurerm_resource_group: {a: {name: shop, location: westeurope}, b: {location: westeurope}}";
    repo.stack("lab/dev/groups", groups);
    repo
}

fn topic(more: &str) -> String {
    format!("resource.aws_sns_topic: {{t: {{name: alerts, {more}}}}}")
}

fn identity(group: &str) -> String {
    format!("azurerm_user_assigned_identity: {{app: {{{group}}}}}")
}

#[test]
fn one_name_in_one_scope_is_an_error_in_both_stacks() {
    let repo = consumer();
    for (one, other, scope) in [
        (
            topic(""),
            topic(""),
            "in eu-west-1 of the account 123456789012",
        ),
        (
            topic("account: far"),
            topic("region: us-east-1"),
            "in us-east-1 of the account 123456789012",
        ),
        (
            format!("aws_iam_role: {{Task: {{{ROLE}}}}}"),
            "resource.aws_iam_role: {r: {name: task, account: far, assume_role_policy: '{}'}}"
                .into(),
            "unique in the account 123456789012",
        ),
        (
            "aws_s3_bucket: {logs: {}}".into(),
            "resource.aws_s3_bucket: {b: {bucket: logs, account: other}}".into(),
            "in the whole cloud",
        ),
        (
            identity("resource_group_name: a"),
            identity("resource_group: {name: SHOP, location: westeurope}"),
            "in the resource group shop of",
        ),
        (
            "google_service_account: {deployer: {}}".into(),
            "resource.google_service_account: {a: {account_id: deployer}}".into(),
            "in the account acme-main",
        ),
    ] {
        repo.stack("lab/dev/one", &one)
            .stack("lab/qa/other", &other);
        let outcome = repo
            .yiac("validate")
            .exits(2)
            .says("Found 2 errors")
            .says(scope);
        outcome
            .says("of lab/dev/one also has the name")
            .says("of lab/qa/other also has the name")
            .says("`forget`");
    }
    repo.yiac("plan lab/dev/one")
        .exits(2)
        .says("it is at environments/lab/qa/other/resources.yaml:1");
}

#[test]
fn the_same_name_in_another_scope_is_no_error() {
    let repo = consumer();
    let role = |account: &str| format!("aws_iam_role: {{task: {{{ROLE}, account: {account}}}}}");
    repo.stack(
        "lab/dev/one",
        &[topic(""), role("main"), identity("resource_group_name: a")].join("\n"),
    );
    repo.stack(
        "lab/dev/two",
        &[
            topic("account: far"),
            role("other"),
            identity("resource_group_name: b"),
        ]
        .join("\n"),
    );
    repo.stack(
        "lab/dev/three",
        &format!(
            "{}\ndata.aws_iam_role: {{task: {{name: task}}}}",
            topic("account: other")
        ),
    );
    // A consumer's module of the same name may make of `name` what it likes.
    repo.write(
        "modules/aws_s3_bucket/main.tf",
        "variable \"name\" { type = string }",
    );
    repo.stack("lab/qa/one", "aws_s3_bucket: {logs: {}}")
        .stack("lab/qa/two", "aws_s3_bucket: {logs: {}}");
    repo.yiac("validate").exits(0);
}
