//! What an apply job reads from the cloud, and who a plan job says that it is.

use serde_json::json;
use yiac_test::{Sandbox, Service, project};

use crate::act::launch;
use crate::repo::{Repo, assert_has};

/// Makes `lab/dev/a` a stack of files, each with its content.
fn files(repo: &Repo, all: &[(&str, &str)]) {
    let entry = |(name, content): &(&str, &str)| {
        (
            name.to_string(),
            json!({ "filename": repo.beside(name), "content": content }),
        )
    };
    let entries = serde_json::Value::from_iter(all.iter().map(entry));
    repo.stack("lab/dev/a", &json!({ "local_file": entries }).to_string());
}

#[test]
fn drift_elsewhere_during_the_wait_does_not_refuse_an_apply() {
    let repo = Repo::new();
    files(&repo, &[("apart", "text")]);
    repo.push().play().ends(0, "dev/a applied");
    files(&repo, &[("apart", "text"), ("new", "text")]);
    let mut run = repo.push().until_approval();
    std::fs::remove_file(repo.beside("apart")).unwrap();
    run.approve().apply().ends(0, "dev/a applied");
    assert!(repo.exists("../new") && !repo.exists("../apart"));
}

#[test]
fn drift_that_the_reviewer_saw_is_mended() {
    let repo = Repo::new();
    files(&repo, &[("drifted", "text")]);
    repo.push().play().ends(0, "dev/a applied");
    std::fs::remove_file(repo.beside("drifted")).unwrap();
    files(&repo, &[("drifted", "text"), ("new", "text")]);
    repo.push().play().ends(0, "dev/a applied");
    assert!(repo.exists("../new") && repo.exists("../drifted"));
}

#[test]
fn a_state_that_changed_during_the_wait_is_refused() {
    let repo = Repo::new();
    files(&repo, &[("old", "text")]);
    repo.push().play().ends(0, "dev/a applied");
    files(&repo, &[("old", "text"), ("new", "text")]);
    let mut run = repo.push().until_approval();
    repo.yiac("run lab/dev/a -- state rm module.local_file__old")
        .exits(0);
    let refused = run.approve().apply().ends(3, "dev/a blocked");
    refused.says("no longer the approved one");
}

const KEY: &str = r#"
data "aws_caller_identity" "own" {}
data "aws_iam_session_context" "own" { arn = data.aws_caller_identity.own.arn }
resource "aws_kms_key" "a" {
  enable_key_rotation = true
  description         = "made by ${data.aws_caller_identity.own.user_id}"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { AWS = [data.aws_caller_identity.own.arn, data.aws_iam_session_context.own.issuer_arn] }
      Action    = "kms:Describe*"
      Resource  = "*"
    }]
  })
}
"#;

#[test]
fn a_key_policy_that_names_the_caller_shows_the_apply_role_and_then_reads_as_unchanged() {
    let (mut sandbox, aws) = (Sandbox::local(), Service::aws());
    sandbox.reach(&aws);
    let account = "aws_accounts: {main: {id: 123456789012, region: eu-west-1, plan_role: iac-plan, apply_role: iac-apply}}";
    sandbox.write("config.yaml", sandbox.read("config.yaml") + account);
    aws.seed(json!({ "roles": ["iac-plan", "iac-apply"] }));
    let caller = sandbox.read(project().join("workflows/iac.yml"));
    sandbox.write(".github/workflows/iac.yml", caller);
    let repo = Repo::of(sandbox);
    repo.write("modules/key/main.tf", KEY)
        .stack("lab/dev/a", "key: {a: {}}");

    launch(&repo, repo.pull(1)).exits(0);
    let comment = repo.comment(1);
    assert_has(&comment, "assumed-role/iac-apply/yiac-apply");
    assert_has(&comment, ":role/iac-apply");
    assert!(
        !comment.contains("iac-plan") && !comment.contains("holds the identity"),
        "{comment}"
    );

    launch(&repo, repo.merge(1)).exits(0);
    assert_has(&repo.comment(1), "✅ Apply: 1 created");
    repo.manual("plan", "").play().ends(0, "dev/a unchanged");
}
