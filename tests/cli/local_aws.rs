//! A consumer on the local AWS, and changes that a person makes there.

use yiac_test::{Outcome, Sandbox, Service};

pub const CONFIG: &str = "\
backend: {type: local, key: lab}
aws_accounts: {main: {id: 123456789012, region: eu-west-1}}
providers: {aws: {s3_use_path_style: true}}
";

pub fn on_aws() -> (Sandbox, Service) {
    let (mut repo, aws) = (Sandbox::empty(), Service::aws());
    repo.reach(&aws);
    repo.set("AWS_ACCESS_KEY_ID", "local");
    repo.set("AWS_SECRET_ACCESS_KEY", "local");
    repo.write("config.yaml", CONFIG);
    (repo, aws)
}

/// Runs Python that has the clients `ec2`, `iam` and `s3`, and gives what it prints.
#[track_caller]
pub fn by_hand(repo: &Sandbox, python: &str) -> String {
    let clients = "import boto3, json\nec2, iam, s3 = (boto3.client(it, 'eu-west-1') for it in ('ec2', 'iam', 's3'))";
    let outcome = Outcome::of(
        repo.command("python")
            .args(["-c", &format!("{clients}\n{python}")]),
    );
    outcome.exits(0).stdout.trim().to_owned()
}
