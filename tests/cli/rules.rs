//! The platform's rules on a laptop.

use serde_json::json;
use yiac_test::{Outcome, RULED_PLATFORM, Sandbox};

use crate::{APP, app, change, check, guid, plan_of};

const ENTRY: &str = "resource.terraform_data: {a: {input: x}}";

fn ruled(repo: &Sandbox, args: &str) -> Outcome {
    repo.yiac(&format!("--platform ../{RULED_PLATFORM} {args}"))
}

#[test]
fn a_rules_file_that_does_not_load_stops_everything_at_its_line() {
    let repo = app(ENTRY);
    repo.platform_rules("");
    for (rules, message) in [
        ("floor: {}", "did you mean `floors`?"),
        (
            "floors: {all: {gates: {opa: hard}}}",
            "`opa` cannot be `hard`",
        ),
        (
            "floors: {all: {policy: {allowed_regions: []}}}",
            "at least one item",
        ),
        (
            "floors: {all: {policy: {allowed_x: [a]}}, production: {policy: {allowed_x: [b]}}}",
            "can meet both",
        ),
        ("accounts: {infra: []}", "`infra` is not a repository"),
        ("accounts: {a/b: [], A/b: []}", "listed twice"),
        ("production_accounts: [12345678901]", "not an account's ID"),
        (
            "waiver_approvers: [acme/security]",
            "teams and bots are not supported",
        ),
    ] {
        repo.platform_file(
            "config/rules.yaml",
            format!("\u{feff}# Ours.\r\n{rules}\r\n"),
        );
        let outcome = ruled(&repo, "plan").exits(2);
        outcome.says(message).says("@platform/config/rules.yaml:2");
    }
    repo.platform_file("config/rules.yaml", "")
        .platform_file("config/rules.yml", "");
    ruled(&repo, "validate").exits(2).says("keep one");
}

#[test]
fn a_floor_is_the_default_and_may_only_be_narrowed() {
    let repo = app(ENTRY);
    repo.platform_rules("floors:\n  all:\n    policy: {allowed_regions: [eu-west-1, eu-west-2]}\n");
    let bucket = |region: &str| {
        let after = json!({ "region": region });
        let plan = plan_of([change("aws_vpc.a", &["create"], json!(null), after)]);
        check(
            &repo,
            &plan,
            &format!("--stack {APP} --platform ../{RULED_PLATFORM}"),
        )
    };
    bucket("us-east-1").exits(3).says("allowed_regions");
    bucket("eu-west-2").exits(0);
    repo.settings(APP, "policy: {allowed_regions: [EU-west-1]}\n");
    bucket("eu-west-2").exits(3);
    repo.settings(APP, "gates: {opa: advisory}\npolicy: {allowed_regions: }\n");
    bucket("us-east-1").exits(3);

    for (settings, name) in [
        ("policy: {allowed_regions: []}", "policy.allowed_regions"),
        (
            "gates: {allowed_regions: advisory}",
            "gates.allowed_regions",
        ),
        ("opa_enabled: false", "opa_enabled"),
    ] {
        repo.settings(APP, settings);
        let message =
            format!("`{name}` is below the platform's floor, at @platform/config/rules.yaml:3");
        for command in ["validate", "apply --yes"] {
            let outcome = ruled(&repo, command).exits(2);
            outcome.says(&message).says("app/common_vars.yaml:1");
        }
    }
}

#[test]
fn accounts_are_found_in_providers_backends_and_plans() {
    let mut repo = app("resource.google_pubsub_topic: {a: {name: a}}");
    repo.set("GITHUB_REPOSITORY", "acme/renamed");
    repo.platform_rules(
        "accounts: {acme/infra: [theirs], '*': [ours, live]}\nproduction_accounts: [live]\n",
    );
    repo.settings(
        APP,
        "providers: {google: {project: theirs}}\n\
         backend: {type: s3, bucket: b, assume_role: {role_arn: 'arn:aws:iam::111111111111:role/r'}}\n",
    );
    (ruled(&repo, "validate").exits(2))
        .says("the account `theirs` is not among those")
        .says("the account `111111111111` is not among those");

    repo.settings(APP, "gates: {opa: advisory}\n");
    let resource = |address: &str, provider: &str, after| {
        let mut change = change(address, &["create"], json!(null), after);
        change["provider_name"] = format!("registry.opentofu.org/hashicorp/{provider}").into();
        change
    };
    let scope = format!("/subscriptions/{}/resourceGroups/a", guid("5"));
    let mut plan = plan_of([
        resource(
            "google_pubsub_topic.a",
            "google",
            json!({ "project": "ours" }),
        ),
        resource(
            "google_pubsub_topic.b",
            "google",
            json!({ "project": "live" }),
        ),
        resource(
            "azurerm_management_lock.c",
            "azurerm",
            json!({ "scope": scope }),
        ),
    ]);
    let role = json!({ "assume_role": [{ "role_arn": { "references": ["var.role"] } }] });
    plan["configuration"] =
        json!({ "provider_config": { "aws.far": { "name": "aws", "expressions": role } } });
    plan["variables"] = json!({ "role": { "value": "arn:aws:iam::222222222222:role/r" } });
    (check(&repo, &plan, &format!("--platform ../{RULED_PLATFORM}")).exits(3))
        .says("The provider `aws.far` is refused: the account `222222222222`")
        .says("`azurerm_management_lock.c` is refused")
        .says("`google_pubsub_topic.b` uses the account `live`, which the platform marks as production")
        .never_says("`ours`");
}

#[test]
fn a_freeze_takes_whole_days_and_holds_on_a_laptop_without_a_reason() {
    let repo = app(ENTRY);
    let freeze = |days: &str| repo.settings(APP, &format!("freezes: [{{{days}, reason: audit}}]"));
    freeze("from: 2000-01-01T18:00, until: 2000-01-02");
    repo.yiac("validate").exits(2).says("whole days");
    freeze("from: 2000-01-02, until: 2000-01-01");
    repo.yiac("validate").exits(2).says("ends before it begins");
    freeze("from: 2000-01-01, until: 9999-12-31");
    repo.yiac("destroy --yes")
        .exits(3)
        .says("is frozen from 2000-01-01");
    repo.yiac("apply --yes --break-glass outage")
        .exits(0)
        .says("Break glass: outage");
    freeze("from: 2000-01-01, until: 2000-01-01");
    repo.yiac("apply --yes").exits(0);
}
