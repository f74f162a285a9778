//! The bundled policies, on plans that the real providers made, and beside the real OPA.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_test::{Outcome, Sandbox, Service, project};

use crate::{APP, app};

fn each_label_holds_and_opa_agrees(repo: &Sandbox, cloud: &str, providers: &str) {
    let fixture = |name: &str| repo.read(project().join(format!("tests/policies/{name}.yaml")));
    repo.stack(APP, &fixture(cloud)).settings(
        APP,
        &format!("{}providers: {providers}", fixture("settings")),
    );
    repo.yiac(&format!("run {APP} -- plan -out=saved")).exits(0);
    let plan = repo
        .yiac(&format!("run {APP} -- show -json saved"))
        .exits(0);
    let mut stack = repo
        .write("plan.json", &plan.stdout)
        .yiac(&format!("check plan.json --stack {APP} --format json"))
        .exits(3)
        .stack(APP);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let findings = stack["findings"].take();
    let ours: BTreeSet<_> = findings
        .as_array()
        .unwrap()
        .iter()
        .map(|it| {
            (
                text(&it["policy"]),
                text(&it["address"]),
                it["blocking"] == true,
                text(&it["message"]),
            )
        })
        .collect();

    let changes = plan.json()["resource_changes"].take();
    assert!(changes.as_array().unwrap().len() > 20);
    for change in changes.as_array().unwrap() {
        let (label, address) = (text(&change["name"]), text(&change["address"]));
        let own = ours
            .iter()
            .filter(|it| label.starts_with(&format!("{}-", it.0)) && it.1 == address);
        let outcome = own
            .map(|it| it.2)
            .max()
            .map_or("quiet", |blocks| if blocks { "fires" } else { "unchecked" });
        assert_eq!(
            label.split('-').nth(1),
            Some(outcome),
            "{address}: {ours:#?}"
        );
    }

    let indented: String = fixture("settings")
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect();
    repo.write("data.yaml", format!("yiac:\n{indented}"));
    let mut opa = repo.command("opa");
    opa.args([
        "eval",
        "--strict-builtin-errors",
        "--ignore=*_test.rego",
        "-i",
        "plan.json",
        "-d",
        "data.yaml",
        "-d",
    ]);
    let query = "[[p, r.address, k == \"deny\", r.msg] | some k in [\"deny\", \"warn\"]; r := data[p][k][_]]";
    let answer = Outcome::of(opa.arg(project().join("policies")).arg(query))
        .exits(0)
        .json();
    assert_eq!(
        ours,
        serde_json::from_value(answer["result"][0]["expressions"][0]["value"].clone()).unwrap()
    );
}

#[test]
fn aws() {
    let (aws, mut repo) = (Service::aws(), app(""));
    repo.reach(&aws);
    repo.write(
        ".env",
        "AWS_ACCESS_KEY_ID=local\nAWS_SECRET_ACCESS_KEY=local\n",
    );
    each_label_holds_and_opa_agrees(&repo, "aws", "{aws: {region: eu-west-1}}");
}

#[test]
fn azure() {
    let mut repo = app("");
    let _azure = repo.azure();
    for (name, last) in [
        ("SUBSCRIPTION_ID", 1),
        ("TENANT_ID", 2),
        ("CLIENT_ID", 3),
        ("CLIENT_SECRET", 4),
    ] {
        repo.set(
            &format!("ARM_{name}"),
            format!("00000000-0000-0000-0000-00000000000{last}"),
        );
    }
    each_label_holds_and_opa_agrees(&repo, "azure", "[azurerm]");
}

#[test]
fn gcp() {
    let mut repo = app("");
    let _google = repo.google();
    repo.set("GOOGLE_OAUTH_ACCESS_TOKEN", "local");
    each_label_holds_and_opa_agrees(
        &repo,
        "gcp",
        "{google: {project: acme, region: europe-west1}}",
    );
}

#[test]
fn destroying_a_stateful_module_or_type_needs_a_waiver_whatever_the_settings() {
    let repo = app("vault: {a: {}}\nresource.terraform_data: {plain: {}}");
    repo.write(
        "modules/vault/main.tf",
        "resource \"random_pet\" \"this\" {}",
    )
    .write("modules/vault/module.yaml", "stateful: true");
    repo.yiac("apply --yes").exits(0);
    let lax = "opa_enabled: false\ngates: {opa: advisory, stateful: advisory}\n";
    repo.stack(APP, "")
        .settings(APP, lax)
        .yiac("apply --yes")
        .exits(3)
        .says("resource: 'lab/dev/app:vault.a (random_pet)'")
        .never_says("stateful on resource");
    let waiver = |resource: &str| {
        format!(
            "waivers: [{{policy: stateful, resource: '{resource}', reason: r, owner: o, expires: 2999-01-01}}]"
        )
    };
    repo.settings(APP, &waiver("lab/qa/app:vault.a"))
        .yiac("apply --yes")
        .exits(3)
        .says("is unused by this plan");
    repo.settings(APP, &waiver("lab/dev/app:vault.a"))
        .yiac("apply --yes")
        .exits(0)
        .says("2 deleted");

    let plan = crate::plan_of([crate::change(
        "aws_db_instance.a",
        &["delete", "create"],
        json!({}),
        json!({"storage_encrypted": true}),
    )]);
    repo.write(
        "config.yaml",
        "backend: {type: s3, key: k, bucket: b}\nproduction: true",
    );
    crate::check(repo.settings(APP, ""), &plan, &format!("--stack {APP}"))
        .exits(3)
        .says("blocked by stateful");
    crate::check(
        repo.settings(APP, &waiver("aws_db_instance.a")),
        &plan,
        &format!("--stack {APP}"),
    )
    .exits(0);
}

#[test]
fn a_stateful_resource_is_guarded_through_wrappers_and_moves() {
    let repo = app("wrapper: {a: {}}\nvault: {b: {}}");
    repo.write(
        "modules/vault/main.tf",
        "resource \"terraform_data\" \"this\" {}\nresource \"terraform_data\" \"other\" {}",
    );
    repo.write("modules/vault/module.yaml", "stateful: true");
    repo.write(
        "modules/wrapper/main.tf",
        "module \"inner\" {\n source = \"../vault\"\n for_each = toset([\"a.]\"])\n}",
    );
    repo.yiac("apply --yes").exits(0);
    let moved = "resource.terraform_data: {z: {triggers_replace: x, moved_from: module.vault__b.terraform_data.this}}";
    let findings = repo
        .stack(APP, moved)
        .yiac("plan --format json")
        .exits(3)
        .stack(APP)["findings"]
        .take();
    let addresses: Vec<_> = findings
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["address"])
        .collect();
    assert_eq!(
        json!(addresses),
        json!([
            "module.wrapper__a.module.inner[\"a.]\"].terraform_data.this",
            "terraform_data.z"
        ])
    );
}
