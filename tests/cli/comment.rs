//! The comment that a reviewer reads.

use serde_json::json;
use yiac_test::Sandbox;

use crate::{change, check, plan_of};

#[test]
fn destroys_come_first_and_structures_are_diffed_by_line() {
    let policy =
        |action: &str| json!({"Statement": [{"Action": action, "Effect": "Allow"}]}).to_string();
    let before = json!({"policy": policy("s3:Get"), "script": "a\nb\nc\n", "rules": [{"port": 22}, {"port": 443}], "password": "one"});
    let after = json!({"policy": policy("s3:*"), "script": "a\nB\nc\n", "rules": [{"port": 443}], "password": "two"});
    let mut replaced = change(
        "aws_subnet.app",
        &["delete", "create"],
        json!({"cidr": "a", "id": "s-1"}),
        json!({"cidr": "b"}),
    );
    replaced["change"]["replace_paths"] = json!([["cidr"]]);
    replaced["change"]["after_unknown"] = json!({"id": true});
    let plan = plan_of([
        change("aws_iam_role.ci", &["update"], before, after),
        replaced,
    ]);
    insta::assert_snapshot!(
        check(&Sandbox::empty(), &plan, "--format markdown")
            .exits(0)
            .stdout
    );
}

#[test]
fn hostile_text_stays_text() {
    let repo = Sandbox::empty();
    let hostile = "@team #12 <img src=x> [a](http://x) ``` | *b*\n::error::x\r::warning::y ##[group]z \u{1b}[2J\u{202e}";
    repo.write(
        "p/main.rego",
        "package main\ndeny contains input.resource_changes[0].change.before.tag if true\n",
    );
    let plan = plan_of([change(
        &format!("t.a[{}]", json!(hostile)),
        &["delete"],
        json!({"tag": hostile, hostile: 1}),
        json!(null),
    )]);
    for format in ["text", "json", "markdown"] {
        let outcome = check(&repo, &plan, &format!("--policy p --format {format}"))
            .exits(3)
            .never_says("##[")
            .never_says("\u{1b}");
        assert!(
            !outcome
                .stdout
                .split(['\n', '\r'])
                .any(|line| line.trim_start().starts_with("::")),
            "{outcome}"
        );
        if format == "markdown" {
            insta::assert_snapshot!(outcome.stdout);
        }
    }
}

#[test]
fn five_thousand_changes_fit_and_keep_their_totals_and_destroys() {
    let repo = Sandbox::empty();
    let plan = |deletes: usize| {
        let one = |n: usize| {
            change(
                &format!("t.n{n}"),
                &[if n < deletes { "delete" } else { "update" }],
                json!({"a": "x".repeat(80)}),
                json!(null),
            )
        };
        plan_of((0..5000).map(one))
    };
    let few = check(&repo, &plan(300), "--format markdown")
        .exits(0)
        .says("4700 to update, 300 to delete")
        .says("Shortened to fit");
    assert_eq!(few.stdout.matches("**delete**").count(), 300);
    let all = check(&repo, &plan(5000), "--format markdown")
        .exits(0)
        .says("Destroys 5000 resources")
        .says("more, not shown");
    assert!(few.stdout.len() < 65_536 && all.stdout.len() < 65_536);
}

#[test]
fn one_large_value_does_not_cost_the_other_diffs() {
    let large = change(
        "t.a",
        &["update"],
        json!({"v": "a"}),
        json!({"v": "é".repeat(100_000)}),
    );
    let number = |last: u8| json!({ "v": format!("[10000000000000000000000{last}]") });
    let plan = plan_of([large, change("t.b", &["update"], number(1), number(2))]);
    check(&Sandbox::empty(), &plan, "--format markdown")
        .exits(0)
        .says("the rest of this change")
        .says("+     100000000000000000000002");
}
