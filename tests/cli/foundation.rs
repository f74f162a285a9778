//! A destroy spares the state's storage and the pipeline's roles while other stacks need them.

use yiac_test::{Sandbox, Service};

const CONFIG: &str = "
backend: {type: s3, key: k, bucket: own-state, region: eu-west-1, use_path_style: true}
aws_accounts: {dev: {id: 123456789012, region: eu-west-1, apply_role: deployer}}
waivers: [{policy: stateful, resource: '*', reason: a test, owner: me, expires: 2099-01-01}]
providers: {aws: {s3_use_path_style: true}}
";
const ROLE: &str = r#"resource.aws_iam_role:
  apply:
    name: deployer
    assume_role_policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}'
"#;

#[test]
fn the_roles_and_then_the_storage_go_last_and_not_while_a_stack_needs_them() {
    let (aws, mut repo) = (Service::aws(), Sandbox::empty());
    repo.reach(&aws);
    repo.write("config.yaml", CONFIG).write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    // Nothing in the settings orders these, and their names give the wrong order.
    repo.stack(
        "aws/dev/a-storage",
        "resource.aws_s3_bucket: {state: {bucket: own-state, force_destroy: true}}",
    );
    repo.settings("aws/dev/a-storage", "backend: {type: local, key: k}");
    repo.stack("aws/dev/b-roles", ROLE)
        .stack("aws/dev/c-app", "resource.terraform_data: {a: {}}");
    repo.yiac("apply --yes aws/dev/a-storage").exits(0);
    repo.yiac("apply --yes aws/dev/b-roles aws/dev/c-app")
        .exits(0);

    let refused = repo
        .yiac("destroy --yes aws/dev/a-storage")
        .exits(3)
        .never_says("deleted");
    refused.says("it holds the storage of the state of `aws/dev/b-roles`, `aws/dev/c-app`");

    let stacks = repo.yiac("destroy --yes --format json").exits(0).json()["stacks"].take();
    let order: Vec<_> = stacks
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["id"].as_str().unwrap())
        .collect();
    assert_eq!(
        order,
        ["aws/dev/c-app", "aws/dev/b-roles", "aws/dev/a-storage"]
    );
}

#[test]
fn a_stack_is_not_destroyed_over_its_own_state() {
    let (aws, mut repo) = (Service::aws(), Sandbox::empty());
    repo.reach(&aws);
    repo.write("config.yaml", CONFIG.replace("own-state", "acme-state"));
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    repo.stack(
        "aws/dev/storage",
        "resource.aws_s3_bucket: {state: {bucket: acme-state, import_id: acme-state}}",
    );
    repo.yiac("apply --yes").exits(0);
    repo.yiac("destroy --yes")
        .exits(3)
        .says("the storage of its own state")
        .says("yiac migrate aws/dev/storage");
}
