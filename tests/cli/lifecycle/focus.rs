//! `--replace` and `--entry`.

use serde_json::json;
use yiac_test::Outcome;

use crate::{APP, ENGINES, app, attributes, root};

const A: &str = "resource.terraform_data.a";

#[test]
fn a_replacement_names_one_resource_and_meets_the_stateful_guard() {
    let repo = app("resource.terraform_data: {a: {}}\nvault: {main: {}}");
    repo.write("modules/vault/module.yaml", "stateful: true")
        .write(
            "modules/vault/main.tf",
            "resource \"terraform_data\" \"this\" {}\nresource \"terraform_data\" \"key\" { for_each = toset([\"x\"]) }",
        )
        .stack("lab/dev/twin", "resource.terraform_data: {a: {}}");
    repo.yiac(&format!("plan {APP} --replace {A}"))
        .exits(1)
        .says("is not in this stack's state, so there is nothing to replace");
    repo.yiac(&format!("apply --yes {APP}")).exits(0);
    let id = attributes(&repo, APP, "a")["id"].clone();
    for (arguments, error) in [
        (
            format!("--replace {A}"),
            "both lab/dev/app and lab/dev/twin have",
        ),
        ("--replace vault.mian".into(), "did you mean `vault.main`?"),
        (
            format!("{APP} --entry lab/dev/twin:{A}"),
            "is not a selected stack",
        ),
        (format!("--destroy --entry {A}"), "cannot be used with"),
    ] {
        repo.yiac(&format!("plan {arguments}")).exits(2).says(error);
    }

    repo.yiac(&format!("plan {APP} --replace vault.main"))
        .exits(1)
        .says("has several resources, and no main one");
    let key = "vault.main (terraform_data.key[\"x\"])";
    let replace = |name| {
        let arguments = ["apply", "--yes", APP, "--replace", name];
        Outcome::of(repo.command(yiac_test::binary()).args(arguments))
    };
    replace("vault.main (terraform_data)")
        .exits(3)
        .says("replace vault.main (terraform_data): a replacement was asked for")
        .says("blocked by stateful");
    replace(key).says(&format!("replace {key}: a replacement was asked for"));
    repo.yiac(&format!("apply --yes {APP} --replace {A}"))
        .exits(0)
        .says("Apply: 1 replaced");
    assert_ne!(attributes(&repo, APP, "a")["id"], id);
}

#[test]
fn a_partial_plan_says_so_and_leaves_its_stack_out_of_sync() {
    let repo = app(
        "resource.terraform_data: {base: {}, a: {input: !ref resource.terraform_data.base.id}, rest: {}}",
    );
    repo.stack("lab/dev/later", "resource.terraform_data: {b: {}}")
        .settings("lab/dev/later", "after: [app]")
        .stack("lab/dev/unnamed", "resource.terraform_data: {c: {}}");
    let applied = repo.yiac(&format!(
        "apply --yes --entry {A} --entry resource.terraform_data.b"
    ));
    applied
        .exits(3)
        .says("lab/dev/app: 2 created (partial)")
        .says("lab/dev/later: waiting")
        .says("which was applied only in part")
        .says("Apply (partial): 2 created")
        .never_says("unnamed")
        .never_says("-target");
    repo.yiac(&format!("plan --entry {A} --format markdown"))
        .exits(0)
        .says("⚠️ Plan (partial): 1 warning")
        .says("This plan is partial");
    repo.yiac(&format!("plan --entry {A} --format sarif"))
        .says("This plan is partial");
    repo.yiac(&format!("plan {APP} --entry resource.terraform_data.rset"))
        .exits(1)
        .says("did you mean `resource.terraform_data.rest`?");

    let [whole, partial] = ["", "--entry resource.terraform_data.rest"].map(|flag| {
        repo.yiac(&format!("plan {APP} {flag} --format json"))
            .exits(0)
            .stack(APP)
    });
    assert_eq!(whole["changes"], partial["changes"]);
    assert_ne!(whole["digest"], partial["digest"]);
    assert_eq!(
        partial["focus"]["only"],
        json!(["resource.terraform_data.rest"])
    );

    // To a policy, a partial plan that only deletes must not look like the destroy of its stack.
    let policy = r#"package keep
deny contains "The base stays." if {
    some it in input.resource_changes
    [it.name, it.change.actions] == ["base", ["no-op"]]
}"#;
    repo.write("policies/keep.rego", policy)
        .stack(APP, "resource.terraform_data: {base: {}}");
    repo.yiac(&format!("plan {APP} --entry {A}"))
        .exits(3)
        .says("1 to delete (partial)")
        .says("The base stays.");
}

#[test]
fn an_existing_stack_takes_addresses() {
    let code =
        "resource \"terraform_data\" \"a\" { count = 2 }\nresource \"terraform_data\" \"b\" {}";
    let repo = root(ENGINES[1], code);
    repo.yiac("apply --yes --entry terraform_data.a")
        .exits(0)
        .says("2 created (partial)")
        .never_says("-target");
    repo.yiac("plan --replace terraform_data.a")
        .exits(1)
        .says("`terraform_data.a[0]`, `terraform_data.a[1]`");
    repo.yiac("plan --entry terraform_data.a[7]")
        .exits(1)
        .says("no resource of this stack is at");
    repo.yiac("plan --replace terraform_data.a[1]")
        .exits(0)
        .says("1 to create, 1 to replace");
}
