//! Policies, levels and waivers.

use serde_json::{Value, json};
use yiac_test::Sandbox;

use crate::{APP, app, change, check, plan_of};

const DENY: &str = "package house.rules\ndeny contains sprintf(\"%s is not allowed\", [r.address]) if some r in input.resource_changes\n";

fn creates(after: Value) -> Value {
    plan_of([change("aws_vpc.a", &["create"], json!(null), after)])
}

#[test]
fn a_blocking_gate_stops_an_apply_until_it_is_waived() {
    let repo = app("\nlocal_file: {a: {content: x}}");
    let finding = repo
        .write("policies/house.rego", DENY)
        .yiac("apply --yes --format json")
        .exits(3)
        .stack(APP)["findings"][0]
        .take();
    assert_eq!(
        (&finding["policy"], &finding["blocking"]),
        (&json!("house.rules"), &json!(true))
    );
    assert_eq!(
        (&finding["address"], &finding["place"]["line"]),
        (&json!("module.local_file__a.local_file.this"), &json!(2))
    );
    assert!(!repo.exists("a"));
    repo.settings(APP, "waivers: [{policy: house.rules, resource: local_file.a, reason: a trial, owner: platform, expires: 2999-01-01}]");
    repo.yiac("apply --yes")
        .exits(0)
        .says("a trial (owner platform, until 2999-01-01)");
    assert!(repo.exists("a"));
}

#[test]
fn levels_decide_what_blocks() {
    let repo = app("");
    repo.write("policies/house.rego", DENY)
        .write("config.yaml", "backend: {type: s3, key: k, bucket: b}");
    let waiver = |resource: &str, expires: &str| {
        format!(
            "waivers: [{{policy: house.rules, resource: '{resource}', reason: r, owner: o, expires: {expires}}}]\n"
        )
    };
    for (settings, code, message) in [
        (String::new(), 3, "blocked by house.rules"),
        (
            "gates: {opa: advisory}".into(),
            0,
            "advice from house.rules",
        ),
        (
            "gates: {opa: advisory, house.rules: soft-mandatory}".into(),
            3,
            "blocked by",
        ),
        ("opa_enabled: false".into(), 0, "1 to create"),
        (waiver("aws_vpc.*", "2999-01-01"), 0, "waived house.rules"),
        (waiver("aws_vpc.b", "2999-01-01"), 3, "blocked by"),
        (
            waiver("aws_vpc.a", "2001-01-01"),
            3,
            "expired on 2001-01-01",
        ),
        (
            waiver("aws_vpc.a", "2999-01-01") + "gates: {opa: mandatory}",
            3,
            "waiver does not count",
        ),
        (
            waiver("aws_vpc.a", "2999-01-01") + "production: true",
            3,
            "waiver does not count",
        ),
        (
            waiver("aws_vpc.b", "2001-01-01") + "gates: {house: advisory}",
            0,
            "on `aws_vpc.b` has expired",
        ),
        (
            "gates: {opa: advisory, hose.rules: mandatory}".into(),
            0,
            "did you mean `house.rules`?",
        ),
    ] {
        check(
            repo.settings(APP, &settings),
            &creates(json!({})),
            &format!("--stack {APP}"),
        )
        .exits(code)
        .says(message);
    }
}

#[test]
fn required_tags_fires_stays_quiet_and_admits_what_it_cannot_know() {
    let repo = app("");
    repo.write(
        "config.yaml",
        "backend: {type: local, key: a}\npolicy: {required_tags: [owner]}",
    );
    check(&repo, &creates(json!({"tags": {"a": "b"}})), "")
        .exits(3)
        .says("blocked by required_tags on aws_vpc.a")
        .says("owner");
    check(&repo, &creates(json!({"tags": {"owner": "b"}})), "")
        .exits(0)
        .never_says("required_tags");
    let mut unknown = creates(json!({}));
    unknown["resource_changes"][0]["change"]["after_unknown"] = json!({"tags": true});
    check(&repo, &unknown, "")
        .exits(0)
        .says("advice from required_tags");
}

#[test]
fn sarif_marks_the_argument_at_fault_and_suppresses_what_is_waived() {
    let repo =
        app("local_file:\n  a:\n    content: x\n    file_permission: '0777'\n  b: {content: x}\n");
    repo.write("policies/p.rego", "package p\ndeny contains {\"msg\": \"[too] open\", \"address\": r.address, \"attribute\": \"file_permission\"} if some r in input.resource_changes\n");
    repo.settings(
        APP,
        "waivers: [{policy: p, resource: local_file.b, reason: r, owner: o, expires: 2999-01-01}]",
    );
    insta::assert_snapshot!(
        repo.yiac("plan --format sarif")
            .exits(3)
            .stdout
            .replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
}

#[test]
fn a_value_that_is_hidden_from_people_is_still_judged() {
    let rule = json!({"type": "ingress", "protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["0.0.0.0/0"]});
    let note = change(
        "terraform_data.note",
        &["create"],
        json!(null),
        json!({"input": {"token": "0.0.0.0/0"}}),
    );
    let mut plan = plan_of([
        change(
            "aws_security_group_rule.ssh",
            &["create"],
            json!(null),
            rule,
        ),
        note,
    ]);
    check(&Sandbox::empty(), &plan, "")
        .exits(3)
        .says("blocked by network_security")
        .says("opens SSH");

    let rule = &mut plan["resource_changes"][0]["change"];
    (rule["after"]["cidr_blocks"], rule["after_sensitive"]) =
        (json!(["64.0.0.0/2"]), json!({"cidr_blocks": true}));
    check(&Sandbox::empty(), &plan, "")
        .exits(3)
        .says("opens SSH")
        .never_says("64.0.0.0");
}

#[test]
fn a_finding_reaches_its_change_when_the_address_holds_a_secret() {
    let repo = app("");
    repo.write(
        "modules/vault/main.tf",
        "resource \"terraform_data\" \"this\" {}",
    );
    repo.write("modules/vault/module.yaml", "stateful: true");
    let address = "module.vault__a.terraform_data.this[\"c0rrect-horse\"]";
    let mut deleted = change(
        address,
        &["delete"],
        json!({"input": "c0rrect-horse"}),
        json!(null),
    );
    (deleted["type"], deleted["change"]["before_sensitive"]) =
        (json!("terraform_data"), json!({"input": true}));
    let outcome = check(
        &repo,
        &plan_of([deleted]),
        &format!("--stack {APP} --format json"),
    )
    .exits(3);
    let stack = outcome.never_says("c0rrect").stack(APP);
    assert_eq!(stack["findings"][0]["policy"], "stateful");
    assert_eq!(
        stack["findings"][0]["address"],
        stack["changes"][0]["address"]
    );
}

#[test]
fn a_waiver_for_an_entry_covers_no_raw_resource_of_that_name_and_counts_in_check() {
    let repo = crate::app(
        "local_file: {a: {content: a}}\nresource.local_file: {a: {filename: b, content: b}}",
    );
    repo.write(
        "policies/p.rego",
        "package p\ndeny contains input.resource_changes[_].address",
    );
    repo.settings(
        APP,
        "waivers: [{policy: p, resource: local_file.a, reason: r, owner: o, expires: 2999-01-01}]",
    );
    repo.yiac("run -- plan -out=saved").exits(0);
    repo.write(
        "plan.json",
        repo.yiac("run -- show -json saved").exits(0).stdout,
    );
    for command in ["plan", "check plan.json --stack lab/dev/app"] {
        repo.yiac(command)
            .exits(3)
            .says("waived p on local_file.a")
            .says("blocked by p on resource.local_file.a");
    }
}

#[test]
fn check_takes_its_gates_from_config_yaml_however_that_is_saved() {
    let (repo, plan) = (Sandbox::empty(), creates(json!({})));
    repo.write("policies/p.rego", "package p\ndeny contains \"no\"");
    let waiver = json!({"policy": "p", "resource": "*", "reason": "r", "owner": "o", "expires": "2999-01-01"});
    repo.write(
        "config.yaml",
        json!({"production": true, "waivers": [waiver]}).to_string(),
    );
    check(&repo, &plan, "")
        .exits(3)
        .says("its waiver does not count");
    check(repo.write("config.yaml", b"\xff\xfea\0"), &plan, "")
        .exits(2)
        .says("not UTF-8");
}

#[test]
fn a_package_named_like_another_gate_is_still_mandatory_in_production() {
    let (repo, plan) = (Sandbox::empty(), creates(json!({})));
    for name in ["infracost", "stateful"] {
        repo.write(
            "policies/p.rego",
            format!("package {name}\ndeny contains \"no\""),
        );
        let waiver = json!({"policy": name, "resource": "*", "reason": "r", "owner": "o", "expires": "2999-01-01"});
        repo.write(
            "config.yaml",
            json!({"production": true, "waivers": [waiver]}).to_string(),
        );
        check(&repo, &plan, "")
            .exits(3)
            .says("its waiver does not count");
    }
}
