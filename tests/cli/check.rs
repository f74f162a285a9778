//! Reading plan JSON: actions, counts and the digest.

use serde_json::{Value, json};
use yiac_test::Sandbox;

use crate::{change, check, plan_of};

#[test]
fn every_action_is_counted() {
    let actions: [&[&str]; 9] = [
        &["create"],
        &["update"],
        &["delete"],
        &["delete", "create"],
        &["create", "delete"],
        &["forget"],
        &["create", "forget"],
        &["read"],
        &["no-op"],
    ];
    let mut plan = plan_of(actions.iter().enumerate().map(|(n, actions)| {
        change(
            &format!("t.n{n}"),
            actions,
            json!({"a": 1}),
            json!({"a": 2}),
        )
    }));
    plan["resource_changes"][8]["previous_address"] = "t.old".into();
    plan["resource_changes"][1]["change"]["importing"] = json!({"id": "i-1"});
    plan["output_changes"] =
        json!({"a": {"actions": ["create"], "after": 1}, "b": {"actions": ["no-op"]}});
    let counts = json!({"create": 2, "update": 1, "replace": 2, "delete": 1, "import": 1, "move": 1, "forget": 2, "output": 1});
    assert_eq!(
        check(&Sandbox::empty(), &plan, "--format json")
            .exits(0)
            .stack("plan.json")["counts"],
        counts
    );
}

#[test]
fn what_is_not_understood_never_reads_as_no_changes() {
    let repo = Sandbox::empty();
    for (plan, code, message) in [
        (
            plan_of([change("t.a", &["explode"], json!({}), json!({}))]),
            1,
            "does not know",
        ),
        (
            plan_of([change("t.a", &[], json!({}), json!({}))]),
            1,
            "does not know",
        ),
        (
            json!({"format_version": "1.2", "errored": true}),
            1,
            "marked as errored",
        ),
        (
            json!({"planned_values": {}, "deferred_changes": [{}]}),
            1,
            "marked as deferred",
        ),
        (
            json!({"planned_values": {}, "action_invocations": [{"address": "action.t.a"}]}),
            0,
            "1 to invoke",
        ),
        (
            json!({"format_version": "2.0", "planned_values": {}}),
            2,
            "newer",
        ),
        (
            json!({"format_version": "1.0", "values": {}}),
            2,
            "not plan JSON",
        ),
        (json!({"resource_changes": {}}), 2, "not plan JSON"),
        (json!([]), 2, "not plan JSON"),
    ] {
        check(&repo, &plan, "")
            .exits(code)
            .says(message)
            .never_says("no changes");
    }
}

#[test]
fn the_digest_follows_what_a_reviewer_sees() {
    let repo = Sandbox::empty();
    let digest = |changes: Vec<Value>| {
        check(&repo, &plan_of(changes), "--format json")
            .exits(0)
            .stack("plan.json")["digest"]
            .to_string()
    };
    let update = |address, before: u8, after: Value| {
        change(
            address,
            &["update"],
            json!({"n": before, "same": "a"}),
            after,
        )
    };
    let (a, b) = (
        update("t.a", 1, json!({"n": 2, "same": "a", "password": "one"})),
        update("t.b", 1, json!({})),
    );
    let base = digest(vec![a.clone(), b.clone()]);
    assert_eq!(
        base,
        digest(vec![
            b.clone(),
            update("t.a", 1, json!({"n": 2, "same": "a", "password": "two"}))
        ])
    );
    let mut replaced = a.clone();
    replaced["change"]["actions"] = json!(["delete", "create"]);
    for other in [
        replaced,
        update("t.c", 1, json!({"n": 2, "same": "a", "password": "one"})),
        update("t.a", 3, json!({"n": 2, "same": "a", "password": "one"})),
        update("t.a", 1, json!({"n": "2", "same": "a", "password": "one"})),
        update("t.a", 1, json!({"n": 2, "same": "a"})),
    ] {
        assert_ne!(base, digest(vec![other.clone(), b.clone()]), "{other}");
    }
}
