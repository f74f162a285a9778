//! A change cannot weaken the gates that judge it.

use crate::{APP, app};

const LIMIT: &str = "package limit\ndeny contains sprintf(\"%s is too long\", [r.address]) if {\n  some r in input.resource_changes\n  count(r.change.after.input) > data.yiac.policy.longest\n}\n";
const ENVIRONMENT: &str = "environments/lab/dev/common_vars.yaml";

#[test]
fn the_stricter_of_base_and_head_judges_and_each_loosening_heads_the_comment() {
    let repo = app("");
    repo.write("policies/limit.rego", LIMIT)
        .write(ENVIRONMENT, "policy: {longest: 3}\n")
        .commit();
    for (path, text, loosening) in [
        (
            ENVIRONMENT,
            "policy: {longest: 3}\ngates: {limit: advisory}",
            "Lowers `limit` from soft-mandatory to advisory",
        ),
        (
            ENVIRONMENT,
            "policy: {longest: 3}\nopa_enabled: false",
            "Switches off `opa`",
        ),
        (
            ENVIRONMENT,
            "policy: {longest: 30}",
            "Changes `policy.longest`",
        ),
        (
            "policies/limit.rego",
            "package limit\ndeny if false",
            "Changes or removes `policies/limit.rego`",
        ),
        (
            "environments/lab/dev/new/common_vars.yaml",
            "gates: {opa: advisory}",
            "Lowers `opa`",
        ),
    ] {
        let stack = if path.contains("new") {
            "lab/dev/new"
        } else {
            APP
        };
        repo.stack(stack, "resource.terraform_data: {a: {input: lengthy}}")
            .write(path, text);
        repo.yiac(&format!("plan {stack}")).exits(0);
        let comment = repo
            .yiac(&format!("plan {stack} --base HEAD --format markdown"))
            .exits(3)
            .says("the base's rule")
            .stdout;
        assert!(
            comment.lines().nth(5).unwrap().contains(loosening),
            "{comment}"
        );
        repo.git("checkout --quiet .");
    }
}

#[test]
fn a_waiver_that_a_change_adds_counts_unless_the_base_made_the_gate_mandatory() {
    let repo = app("resource.terraform_data: {a: {input: lengthy}}");
    let waiver = "waivers: [{policy: limit, resource: '*', reason: a trial, owner: platform, expires: 2999-01-01}]";
    repo.write("policies/limit.rego", LIMIT)
        .write(ENVIRONMENT, "policy: {longest: 3}\n")
        .commit();
    let comment = repo
        .settings(APP, waiver)
        .yiac("plan --base HEAD --format markdown")
        .exits(0)
        .stdout;
    assert!(
        comment
            .lines()
            .nth(5)
            .unwrap()
            .contains("Waives `limit` on `*`: a trial (owner platform"),
        "{comment}"
    );
    repo.settings(APP, "gates: {limit: mandatory}").commit();
    repo.settings(APP, waiver)
        .yiac("plan --base HEAD")
        .exits(3)
        .says("its waiver does not count");
}

#[test]
fn production_and_approval_are_lowered_only_in_a_change_of_their_own() {
    let repo = app("resource.terraform_data: {a: {input: lengthy}}");
    repo.write("policies/limit.rego", LIMIT)
        .write(ENVIRONMENT, "policy: {longest: 3}\nproduction: true\n")
        .commit();
    let lowered = "production: false\nwaivers: [{policy: limit, resource: '*', reason: r, owner: o, expires: 2999-01-01}]\n";
    repo.settings(APP, lowered)
        .yiac("plan --base HEAD")
        .exits(3)
        .says("Takes away `production`")
        .says("does not count");
    repo.commit();
    repo.settings(APP, &format!("{lowered}approval: none"))
        .yiac("plan --base HEAD")
        .exits(3)
        .says("blocked by approval");
    repo.stack(APP, "")
        .yiac("plan --base HEAD")
        .exits(0)
        .says("Lowers `approval`");
}

#[test]
fn only_a_change_that_touches_no_resource_repairs_or_loosens_the_bases_policies() {
    let repo = app("resource.terraform_data: {a: {input: ok}}");
    repo.write("policies/limit.rego", "package limit\ndeny if {")
        .commit();
    repo.write("policies/limit.rego", LIMIT)
        .yiac("plan --base HEAD")
        .exits(0);
    repo.stack(APP, "resource.terraform_data: {a: {input: no}}")
        .yiac("plan --base HEAD")
        .exits(3)
        .says("could not run");
    repo.yiac("apply --yes").exits(0);
    repo.yiac("plan --base HEAD").exits(0);
    repo.write(
        ENVIRONMENT,
        "policy: {longest: 1}\nproduction: true\ngates: {stateful: mandatory}",
    )
    .commit();
    repo.write(ENVIRONMENT, "policy: {longest: 9}\nproduction: true");
    repo.yiac("plan --base HEAD")
        .exits(0)
        .says("Lowers `stateful` from mandatory to soft-mandatory");
}

#[test]
fn production_cannot_choose_other_reviewers_as_it_changes() {
    let repo = app("resource.terraform_data: {a: {}}");
    repo.write(ENVIRONMENT, "production: true").commit();
    repo.settings(APP, "github_environment: lab")
        .yiac("plan --base HEAD")
        .exits(3)
        .says("blocked by approval");
}

#[test]
fn neither_a_second_move_nor_a_broken_base_hides_the_bases_gates() {
    let repo = app("resource.terraform_data: {a: {input: lengthy}}");
    let waiver = "id: lab/dev/first\nwaivers: [{policy: limit, resource: '*', reason: r, owner: o, expires: 2999-01-01}]";
    repo.write("policies/limit.rego", LIMIT)
        .write(ENVIRONMENT, "policy: {longest: 3}\n");
    repo.settings(APP, "id: lab/dev/first\ngates: {limit: mandatory}")
        .commit();
    repo.git("mv environments/lab/dev/app environments/lab/dev/third");
    repo.settings("lab/dev/third", waiver)
        .yiac("plan --base HEAD")
        .exits(3)
        .says("its waiver does not count");
    repo.settings("lab/dev/third", "trivy_enabld: true")
        .commit();
    repo.settings("lab/dev/third", waiver)
        .yiac("plan --base HEAD")
        .exits(3)
        .says("The base's settings do not load");
}

#[test]
fn a_deleted_stack_plans_its_destroy_and_one_waiver_covers_a_deleted_environment() {
    let repo = app("vault: {a: {}, b: {}}");
    repo.write(
        "modules/vault/main.tf",
        "resource \"terraform_data\" \"this\" {}",
    )
    .write("modules/vault/module.yaml", "stateful: true")
    .stack("lab/dev/more", "vault: {c: {}}")
    .stack("lab/qa/app", "vault: {d: {}}");
    repo.yiac("apply --yes").exits(0);
    repo.commit();
    let config = repo.read("config.yaml");
    let waiver = "waivers: [{policy: stateful, resource: 'lab/dev/*', reason: gone, owner: us, expires: 2999-01-01}]";
    let waived = format!("{config}\n{waiver}");

    repo.git("rm -rq environments/lab/dev/more");
    repo.write("config.yaml", &waived);
    let outcome = repo.yiac("plan lab/dev/more --base HEAD").exits(3);
    outcome
        .says("resource: 'lab/dev/more:vault.c ")
        .never_says("vault.a");
    repo.yiac("plan lab/qa --base HEAD").exits(0);

    repo.git("rm -rq environments/lab/dev");
    repo.write("config.yaml", config);
    let outcome = repo.yiac("plan --base HEAD --format markdown").exits(3);
    outcome.says("in config.yaml").says("resource: 'lab/dev/*'");
    repo.write("config.yaml", waived);
    let outcome = repo.yiac("plan --base HEAD --format json").exits(0);
    assert_eq!(outcome.stack(APP)["counts"]["delete"], 2);
    assert_eq!(outcome.stack("lab/dev/more")["counts"]["delete"], 1);
}
