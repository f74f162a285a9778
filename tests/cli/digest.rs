//! What an approval covers, and what it leaves out.

use serde_json::{Value, json};
use yiac_test::Sandbox;

use crate::{APP, app, change, check, plan_of};

fn digest(repo: &Sandbox, change: Value) -> Value {
    check(repo, &plan_of([change]), "--format json")
        .exits(0)
        .stack("plan.json")["digest"]
        .take()
}

#[test]
fn a_delete_counts_by_its_object_and_by_what_decides_the_delete() {
    let repo = Sandbox::empty();
    let deleted = |name: &str, value: Value| {
        let mut before = json!({"id": "7:a", "etag": "one", "force_destroy": false, "skip_final_snapshot": false});
        before[name] = value;
        digest(&repo, change("thing.a", &["delete"], before, json!(null)))
    };
    let approved = deleted("etag", json!("one"));
    assert_eq!(approved, deleted("etag", json!("two")));
    for (name, value) in [
        ("id", json!("7:b")),
        ("force_destroy", json!(true)),
        ("skip_final_snapshot", json!(true)),
    ] {
        assert_ne!(approved, deleted(name, value), "{name}");
    }
    let nameless = |key: &str| {
        digest(
            &repo,
            change("thing.a", &["delete"], json!({"key": key}), json!(null)),
        )
    };
    assert_ne!(nameless("one"), nameless("two"));
}

#[test]
fn a_replacement_does_not_count_the_old_value_of_what_is_known_after_apply() {
    let repo = Sandbox::empty();
    let replaced = |id: &str, restorable: &str, engine: &str| {
        let before = json!({"id": id, "latest_restorable_time": restorable, "engine": engine});
        let mut replaced = change(
            "thing.a",
            &["delete", "create"],
            before,
            json!({"engine": "new"}),
        );
        replaced["change"]["after_unknown"] = json!({"id": true, "latest_restorable_time": true});
        digest(&repo, replaced)
    };
    assert_eq!(replaced("a", "10:00", "old"), replaced("a", "10:05", "old"));
    assert_ne!(replaced("a", "10:00", "old"), replaced("b", "10:00", "old"));
    assert_ne!(
        replaced("a", "10:00", "old"),
        replaced("a", "10:00", "other")
    );
    let updated = |id: &str| {
        digest(
            &repo,
            change(
                "thing.a",
                &["update"],
                json!({"id": id, "n": 1}),
                json!({"id": id, "n": 2}),
            ),
        )
    };
    assert_ne!(updated("a"), updated("b"));
}

#[test]
fn volatile_leaves_out_exact_paths_until_it_expires() {
    let repo = Sandbox::empty();
    let setting = |attributes: &str, expires: &str| {
        let item = format!(
            "{{resource: thing.a, attributes: [{attributes}], reason: a build time, owner: web, expires: {expires}}}"
        );
        repo.write("config.yaml", format!("volatile: [{item}]"))
    };
    let created = |time: u8, size: u8| {
        change(
            "thing.a",
            &["create"],
            json!(null),
            json!({"t": {"time": time, "size": size}}),
        )
    };
    setting("t.time", "2999-01-01");
    assert_eq!(digest(&repo, created(1, 1)), digest(&repo, created(2, 1)));
    assert_ne!(digest(&repo, created(1, 1)), digest(&repo, created(1, 2)));
    let shown = check(&repo, &plan_of([created(1, 1)]), "").exits(0);
    shown
        .says("t.time = 1  # volatile")
        .says("a build time (owner web, until 2999-01-01)");

    for (attributes, expires) in [("t", "2999-01-01"), ("t.time", "2020-01-01")] {
        assert_ne!(
            digest(setting(attributes, expires), created(1, 1)),
            digest(&repo, created(2, 1))
        );
    }
    check(&repo, &plan_of([created(1, 1)]), "").says("now counts again");
    for (attributes, complaint) in [
        ("id", "always covers which object"),
        ("", "names no attribute"),
        ("'t.*'", "exact"),
    ] {
        setting(attributes, "2999-01-01").stack(APP, "").write(
            "config.yaml",
            repo.read("config.yaml") + "\nbackend: {type: local, key: k}",
        );
        repo.yiac("validate").exits(2).says(complaint);
    }
}

#[test]
fn a_plan_warns_of_the_time_with_lines_that_work_when_pasted() {
    let repo = app("stamp: {a: {}}");
    let module =
        "resource \"terraform_data\" \"this\" { input = { at = plantimestamp(), size = 1 } }";
    repo.write("modules/stamp/main.tf", module).commit();
    let warning = repo
        .yiac("plan")
        .exits(0)
        .says("holds the time of this run")
        .stdout;
    let item = warning
        .split('`')
        .find(|part| part.starts_with("{resource"))
        .unwrap()
        .replace("YYYY-MM-DD", "2999-01-01");
    repo.settings(APP, &format!("volatile: [{item}]"));
    let planned = repo
        .yiac("plan --base HEAD")
        .exits(0)
        .never_says("holds the time");
    planned.says("loosens a gate: Leaves `input.at` of `lab/dev/app:stamp.a (terraform_data)` out of the approval");
}

#[test]
fn a_plan_warns_of_a_files_time_and_of_the_callers_identity() {
    let caller = json!({"mode": "data", "type": "aws_iam_session_context", "values": {"issuer_arn": "arn:aws:iam::1:role/plan"}});
    let mut plan = plan_of([
        change(
            "null_resource.archive",
            &["create"],
            json!(null),
            json!({"triggers": {"timestamp": "1799082000123456000"}}),
        ),
        change(
            "aws_eks_access_entry.creator",
            &["create"],
            json!(null),
            json!({"principal_arn": "arn:aws:iam::1:role/plan"}),
        ),
        change(
            "thing.old",
            &["create"],
            json!(null),
            json!({"since": "1699082000"}),
        ),
    ]);
    plan["timestamp"] = "2027-01-04T17:00:05Z".into();
    plan["prior_state"] = json!({"format_version": "1.0", "values": {"root_module": {"child_modules": [{"resources": [caller]}]}}});
    let outcome = check(&Sandbox::empty(), &plan, "")
        .exits(0)
        .says("attributes: [\"triggers.timestamp\"]");
    outcome
        .says("holds the identity that made this plan, in `principal_arn`")
        .never_says("`thing.old` holds");
}

#[test]
fn a_plan_with_resources_and_no_changes_listed_is_not_clean() {
    let resources = json!({"root_module": {"child_modules": [{"resources": [{"mode": "managed", "address": "t.a"}]}]}});
    for plan in [
        json!({"planned_values": resources}),
        json!({"resource_changes": [], "prior_state": {"values": resources}}),
    ] {
        check(&Sandbox::empty(), &plan, "")
            .exits(1)
            .says("no `resource_changes`")
            .never_says("no changes");
    }
}
