//! The platform's floors and accounts, against pull requests that try to get round them.

use crate::repo::{Repo, assert_has};

const RULES: &str = r#"floors:
  all:
    gates: {house: mandatory}
    policy: {allowed_words: [one, two]}
  production: {approval: reviewers}
accounts:
  ACME/infra: [111111111111, 222222222222]
production_accounts: [222222222222]
"#;

const HOUSE_POLICY: &str = r#"package house
deny contains {"msg": "That word is not allowed.", "address": change.address} if {
	some change in input.resource_changes
	not change.change.after.input in data.yiac.policy.allowed_words
}
"#;

/// The comment on a pull request that stops before anything is planned.
fn refused(repo: &Repo) -> String {
    repo.pull(1).play().ends(1, "");
    repo.comment(1)
}

#[test]
fn no_setting_waiver_or_policy_of_a_pull_request_gets_below_a_floor() {
    let repo = Repo::new();
    repo.platform_rules(RULES)
        .platform_file("config/policies/house.rego", HOUSE_POLICY);
    repo.holds("dev/a", "three").settings(
        "lab/dev",
        "opa_enabled: false\ngates: {house: advisory}\npolicy: {allowed_words: [one, three]}\n",
    );
    let comment = refused(&repo);
    for (setting, line) in [
        ("opa_enabled", 3),
        ("gates.house", 3),
        ("policy.allowed_words", 4),
    ] {
        assert_has(&comment, &format!("`{setting}` is below the platform"));
        assert_has(&comment, &format!("platform/config/rules.yaml&#58;{line}"));
    }
    assert_has(&comment, "common_vars.yaml:3");
    repo.merge(1).play().ends(1, "");

    // A wider name, a waiver and a package of the same name are all valid, and none of them helps.
    repo.settings(
        "lab/dev",
        "gates: {opa: advisory}\nwaivers: [{policy: house, resource: '*', reason: r, owner: o, expires: 2999-01-01}]\n",
    );
    repo.write(
        "policies/house.rego",
        "package house\nexception contains [\"\"] if true\n",
    );
    repo.push()
        .play()
        .ends(3, "dev/a blocked")
        .says("That word is not allowed. (It is mandatory here, so its waiver does not count.)");
    assert_eq!(repo.applied("dev/a"), "");
}

#[test]
fn a_pull_request_reaches_no_other_account_and_cannot_unmark_a_production_one() {
    let repo = Repo::new();
    repo.platform_rules(RULES);
    repo.write("app/main.tf", "resource \"terraform_data\" \"a\" {}\n");
    let with = |entry: &str| {
        let stacks = format!("stacks: [{{path: app, environment: dev, {entry}}}]\n");
        repo.write("config.yaml", stacks);
        refused(&repo)
    };
    let role = |id: &str| format!("'arn:aws:iam::{id}:role/apply'");
    let account = |id: &str, more: &str| {
        format!("aws_accounts: {{main: {{id: {id}, region: eu-west-1, {more}}}}}")
    };

    let by_role = account(
        "111111111111",
        &format!("apply_role: {}", role("333333333333")),
    );
    let by_variable = format!("env: {{AWS_ROLE_ARN: {}}}", role("444444444444"));
    let comment = with(&format!("{by_role}, {by_variable}"));
    assert_has(&comment, "the account `333333333333` is not among those");
    assert_has(&comment, "the account `444444444444` is not among those");
    assert!(!comment.contains("`111111111111`"), "{comment}");

    let unmarked = account("222222222222", "production: false");
    let comment = with(&format!(
        "{unmarked}, production: false, approval: pull-request"
    ));
    assert_has(&comment, "`approval` is below the platform");

    // A deleted stack is planned from the base, whose settings no check has passed.
    with(&by_role);
    repo.merge(1);
    std::fs::remove_dir_all(repo.root.join("app")).unwrap();
    repo.write("config.yaml", "stacks: []\n");
    let refusal = repo.pull(2).play().ends(3, "app blocked");
    refusal.says("the account `333333333333` is not among those");
    assert!(repo.github.all("oidc").is_empty());
}
